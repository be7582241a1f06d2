import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.api import assert_agrees, check, exercise, unit
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.generation import continuations, models_and_ids, shortest_texts, texts

unit("generation", order=12, one_result=True)

exercise("generation.CharModel", absolute=1e-4, relative=1e-4)  # float32 and float64 pass alike

# A third to a half of these go to the kit. Weights are random, so one case already shows a wrong model.
few_models = settings(max_examples=7)
few_texts = settings(max_examples=16)

SCORES = np.array([[0.2, 1.4, 1.1], [0.9, -0.3, 1.3], [1.6, 1.2, 0.1]])


@check("generation.next_char_examples", points=1.25)
@given(case=texts())
def test_examples_targets(student, case):
    """starts at the first id, and gives each input the next id as its target"""
    assert_agrees(student.first_two_rows, *case)


@check("generation.next_char_examples", points=1)
@given(case=texts(strided=True))
def test_examples_stride(student, case):
    """starts a row every `stride` ids, and still shifts the targets by one"""
    assert_agrees(student.first_two_rows, *case)


@check("generation.next_char_examples", points=0.75)
@fewer_cases
@given(case=texts())
@example(case=(np.array([3, 1, 4, 1, 5, 9]), 2))
def test_examples_all_rows(student, case):
    """makes every row down to the last that has all its targets, and no more"""
    assert_agrees(student.next_char_examples, *case)


@check("generation.next_char_examples", points=0.5)
@fewer_cases
@given(case=texts(strided=True))
@example(case=(np.array([2, 7, 1, 8, 3, 6]), 2, 3))
def test_examples_all_strided_rows(student, case):
    """makes every row that a longer stride reaches, and no more"""
    assert_agrees(student.next_char_examples, *case)


@check("generation.next_char_examples", points=0.5)
@given(case=shortest_texts())
@example(case=(np.array([70_000, 0, 300]), np.array([70_000, 0]), 2, 1))  # too large for 8 or 16 bits
def test_examples_short_text(student, case):
    """makes one row of length + 1 ids, and the shape (0, length) of fewer"""
    enough, too_few, length, stride = case
    assert_agrees(student.next_char_examples, enough, length, stride)
    assert_agrees(student.next_char_examples, too_few, length, stride)


@check("generation.CharModel", points=1)
@few_models
@given(sizes=st.permutations(range(2, 9)).map(lambda sizes: tuple(sizes[:3])))
def test_model_layers(student, sizes):
    """has an embedding, an LSTM and a dense layer of the right sizes"""
    assert_agrees(student.parameter_shapes, sizes)


@check("generation.CharModel", points=2)
@few_models
@given(case=models_and_ids(batch=2, steps=3))
@example(case=((3, 2, 4), 1, np.array([[0, 2], [1, 0]])))
def test_model_logits(student, case):
    """gives logits for every step of every sequence in a batch"""
    assert_agrees(student.logits, *case)


@check("generation.CharModel", points=2)
@few_models
@given(case=models_and_ids(batch=2, steps=4))
@example(case=((3, 2, 4), 2, np.array([[2, 0, 1, 1]])))
def test_model_state(student, case):
    """goes on from the state that it returned, also for one id, and starts afresh without a state"""
    sizes, weight_seed, ids = case
    assert_agrees(student.logits_in_pieces, sizes, weight_seed, [ids[:, :2], ids[:, 2:3], ids[:, 3:]])


@check("generation.CharModel", points=1)
@few_models
@given(case=models_and_ids(batch=2, steps=3))
def test_model_gradients(student, case):
    """lets the gradient reach every parameter, with nothing dropped in training"""
    assert_agrees(student.gradients, *case)


@check("generation.generate", points=2)
@few_texts
@given(case=continuations([1]))
@example(case=(SCORES, [1], 1.0, []))
@example(case=(SCORES, [2, 0], 1.0, [0.0, 0.99, 0.5, 0.2]))
def test_generate_feeds_back(student, case):
    """picks one id for each draw, and feeds it back into the model"""
    assert_agrees(student.generate_from_table, *case)


@check("generation.generate", points=1.5)
@few_texts
@given(case=continuations([0.3, 0.5, 2, 5]))
@example(case=(SCORES, [0], 0.2, [0.05, 0.7, 0.3, 0.05, 0.5]))
@example(case=(SCORES, [0], 4.0, [0.2, 0.7, 0.55, 0.72, 0.5]))
def test_generate_temperature(student, case):
    """sharpens the choice at a low temperature, and flattens it at a high one"""
    assert_agrees(student.generate_from_table, *case)


@check("generation.generate", points=1)
@few_texts
@given(case=continuations([0, 0, 1e-3]))
@example(case=(SCORES, [0], 0.0, [0.01, 0.01, 0.99, 0.99]))
@example(case=(SCORES, [1], 1e-3, [0.01, 0.99, 0.01, 0.99]))
def test_generate_greedy(student, case):
    """takes the largest logit at temperature 0, and does not overflow at 0.001"""
    assert_agrees(student.generate_from_table, *case)


@check("generation.generate", points=2.5)
@few_texts
@given(case=continuations([1], memory=True))
def test_generate_state(student, case):
    """carries the state through the prompt and all new characters, and reads none twice"""
    assert_agrees(student.generate_with_memory, *case)
