import numpy as np

from autograder.api import assert_close, check

TEXT = np.array([7, 4, 9, 9, 2, 5])
TAKE_TURNS = np.log([[0.25, 0.75], [0.75, 0.25]])  # the logits after id 0, and after id 1
SIZES = (2, 3, 4)  # V, E, H
LOGITS = [[0.10273, -0.56323], [0.43563, -0.55942], [0.37296, -0.50909]]  # for the ids 1, 0, 1 and weight_seed 0


@check("generation.next_char_examples")
def test_next_char_examples_example(student):
    """gives the worked example"""
    assert_close(student.next_char_examples(TEXT, 3, stride=2), ([[7, 4, 9], [9, 9, 2]], [[4, 9, 9], [9, 2, 5]]))


@check("generation.next_char_examples")
def test_next_char_examples_last_row(student):
    """keeps the row whose targets end on the last id"""
    inputs, targets = student.next_char_examples(TEXT, 4)
    assert_close(inputs, [[7, 4, 9, 9], [4, 9, 9, 2]])
    assert_close(targets, [[4, 9, 9, 2], [9, 9, 2, 5]])


@check("generation.next_char_examples")
def test_next_char_examples_short_text(student):
    """gives the shape (0, length) for a text that is too short"""
    assert_close(student.next_char_examples(TEXT, 6), (np.zeros((0, 6)), np.zeros((0, 6))))


@check("generation.CharModel")
def test_char_model_layers(student):
    """has the 184 parameters of the worked example"""
    shapes = {"embedding": [(5, 3)], "lstm": [(16, 3), (16, 4), (16,), (16,)], "dense": [(5, 4), (5,)]}
    assert_close(student.parameter_shapes((5, 3, 4)), shapes)


@check("generation.CharModel")
def test_char_model_logits(student):
    """gives logits of shape (B, T, V), also for a batch of one"""
    assert_close(student.logits(SIZES, 0, [[1, 0, 1]]), [LOGITS])


@check("generation.CharModel")
def test_char_model_state(student):
    """gives the same logits when it reads the ids in two pieces"""
    first, second, first_again = student.logits_in_pieces(SIZES, 0, [[[1, 0]], [[1]]])
    assert_close(first, [LOGITS[:2]])
    assert_close(second, [LOGITS[2:]])
    assert_close(first_again, [LOGITS[:2]])


@check("generation.generate")
def test_generate_example(student):
    """gives the worked example at both temperatures"""
    assert_close(student.generate_from_table(TAKE_TURNS, [0], 1.0, [0.5, 0.8, 0.2]), [1, 1, 0])
    assert_close(student.generate_from_table(TAKE_TURNS, [0], 0.5, [0.5, 0.8, 0.2]), [1, 0, 1])


@check("generation.generate")
def test_generate_greedy(student):
    """takes the largest logit at temperature 0, whatever the draws"""
    assert_close(student.generate_from_table(TAKE_TURNS, [0, 1], 0.0, [0.99, 0.01, 0.99]), [0, 1, 0])


@check("generation.generate")
def test_generate_no_draws(student):
    """writes nothing when there are no draws"""
    assert_close(student.generate_from_table(TAKE_TURNS, [0], 1.0, []), [])


@check("generation.generate")
def test_generate_state(student):
    """carries the state of a model that counts its characters, and favours id 1 after every third"""
    scores, moves = np.array([[0.0, 9.0], [9.0, 0.0], [9.0, 0.0]]), [[1, 1], [2, 2], [0, 0]]
    result = student.generate_with_memory(scores, moves, [0, 0], 1.0, [0.5] * 5)
    assert_close(result, {"new ids": [0, 1, 0, 0, 1], "read a character twice": False})
