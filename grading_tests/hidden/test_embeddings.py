import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.api import assert_agrees, assert_close, assert_raises, check, exercise, unit, with_reference
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.embeddings import (
    CLOSE_ROWS,
    SPECIAL_PAIRS,
    analogy_inputs,
    backward_inputs,
    excluding_inputs,
    long_ranking,
    lookup_inputs,
    nearest_inputs,
    one_hot_inputs,
    pairs_with_zero_rows,
    short_analogy_inputs,
    short_and_long_pairs,
    too_few_inputs,
    valid_and_invalid_ids,
    vector_pairs,
    zero_and_almost_pairs,
)

unit("embeddings", order=4, core=True, one_result=True)

# Room for a guard of up to 1e-6 in the denominator, wherever it is put.
exercise("embeddings.cosine_similarity", absolute=1e-5, relative=1e-5)
exercise("embeddings.cosine_distance", absolute=1e-5, relative=1e-5)


@check("embeddings.one_hot", points=0.75)
@fewer_cases
@given(case=one_hot_inputs(axes=1))
def test_one_hot_sequence(student, case):
    """puts a single one at each id's position"""
    assert_agrees(student.one_hot, *case)


@check("embeddings.one_hot", points=0.25)
@fewer_cases
@given(case=one_hot_inputs(axes=1, highest_occurs=False))
@example(case=(np.array([258, 2]), 260))  # above 256, `is` is not `==`, and 8 bits are too few
def test_one_hot_size(student, case):
    """has `size` columns even when the highest ids do not occur"""
    assert_agrees(student.one_hot, *case)


@check("embeddings.one_hot", points=0.5)
@fewer_cases
@given(case=one_hot_inputs(axes=2))
def test_one_hot_batch(student, case):
    """keeps both axes of a batch of ids"""
    assert_agrees(student.one_hot, *case)


@check("embeddings.one_hot", points=0.25)
@fewer_cases
@given(case=one_hot_inputs(axes=2, highest_occurs=False))
def test_one_hot_batch_size(student, case):
    """has `size` columns for a batch too"""
    assert_agrees(student.one_hot, *case)


@check("embeddings.one_hot", points=0.25)
@given(case=one_hot_inputs(axes=None))
def test_one_hot_any_axes(student, case):
    """keeps any number of axes, also when a size is 1"""
    assert_agrees(student.one_hot, *case)


@check("embeddings.embedding_lookup", points=0.75)
@fewer_cases
@given(case=lookup_inputs(axes=1))
def test_lookup_sequence(student, case):
    """returns each id's row, in the order of the ids"""
    assert_agrees(student.embedding_lookup, *case)


@check("embeddings.embedding_lookup", points=0.5)
@fewer_cases
@given(case=lookup_inputs(axes=2))
def test_lookup_batch(student, case):
    """keeps both axes of a batch of ids"""
    assert_agrees(student.embedding_lookup, *case)


@check("embeddings.embedding_lookup", points=0.25)
@given(case=lookup_inputs(axes=None))
def test_lookup_any_axes(student, case):
    """keeps any number of axes, also when a size is 1"""
    assert_agrees(student.embedding_lookup, *case)


@check("embeddings.embedding_lookup", points=0.5)
@fewer_cases
@given(case=valid_and_invalid_ids(shape=(4,)))
def test_lookup_range(student, case):
    """accepts the ids 0 to V - 1, and raises IndexError for any other"""
    table, valid, invalid = case
    assert_agrees(student.embedding_lookup, table, valid)
    assert_raises(IndexError, student.embedding_lookup, table, invalid)


@check("embeddings.embedding_lookup", points=0.25)
@fewer_cases
@given(case=valid_and_invalid_ids(shape=(2, 2)))
def test_lookup_batch_range(student, case):
    """accepts the ids 0 to V - 1 in a batch, and raises IndexError for any other"""
    table, valid, invalid = case
    assert_agrees(student.embedding_lookup, table, valid)
    assert_raises(IndexError, student.embedding_lookup, table, invalid)


@check("embeddings.embedding_lookup", points=0.75)
@given(first_id=st.sampled_from([70_001, 199_999]))
def test_lookup_large_table(student, first_id):
    """looks up 32 x 500 ids in a table of 200,000 rows"""
    assert_agrees(student.lookup_in_large_table, first_id)


@check("embeddings.embedding_backward", points=0.5)
@fewer_cases
@given(case=backward_inputs(axes=1))
def test_backward_rows(student, case):
    """sends each gradient to its id's row, and leaves the other rows at zero"""
    assert_agrees(student.embedding_backward, *case)


@check("embeddings.embedding_backward", points=0.75)
@fewer_cases
@given(case=backward_inputs(axes=1, repeats=True))
def test_backward_repeats(student, case):
    """adds up the gradients of a repeated id"""
    assert_agrees(student.embedding_backward, *case)


@check("embeddings.embedding_backward", points=0.25)
@fewer_cases
@given(case=backward_inputs(axes=1, with_id_0=True))
def test_backward_id_0(student, case):
    """counts id 0 like any other"""
    assert_agrees(student.embedding_backward, *case)


@check("embeddings.embedding_backward", points=0.5)
@fewer_cases
@given(case=backward_inputs(axes=2))
def test_backward_batch(student, case):
    """takes a batch of ids"""
    assert_agrees(student.embedding_backward, *case)


@check("embeddings.embedding_backward", points=0.75)
@fewer_cases
@given(case=backward_inputs(axes=2, repeats=True))
def test_backward_batch_repeats(student, case):
    """adds up repeats within and across the sequences of a batch"""
    assert_agrees(student.embedding_backward, *case)


@check("embeddings.embedding_backward", points=0.25)
@given(case=backward_inputs(axes=None))
@example(case=(np.array([[0.4], [-1.3]]), np.array([258, 2]), 260))
def test_backward_any_axes(student, case):
    """takes ids with any number of axes, also when a size is 1"""
    assert_agrees(student.embedding_backward, *case)


@check("embeddings.cosine_similarity", points=1)
@fewer_cases
@given(case=vector_pairs(","))
def test_similarity_of_two_vectors(student, case):
    """gives the cosine of the angle between two vectors"""
    assert_agrees(student.cosine_similarity, *case)


@check("embeddings.cosine_similarity", points=0.5)
@given(case=short_and_long_pairs())
def test_similarity_at_any_length(student, case):
    """is accurate for short vectors and for long ones"""
    short, long = case
    assert_agrees(student.cosine_similarity, *short)
    # No guard shows at this length, so rounding and float32 have nowhere to hide.
    assert_close(*with_reference(student.cosine_similarity, *long), absolute=1e-9, relative=0)


@check("embeddings.cosine_similarity", points=0.5)
@fewer_cases
@given(case=vector_pairs("B,B"))
def test_similarity_row_by_row(student, case):
    """compares two matrices row by row"""
    assert_agrees(student.cosine_similarity, *case)


@check("embeddings.cosine_similarity", points=0.5)
@fewer_cases
@given(case=vector_pairs("V,", in_order=True))
def test_similarity_table_and_query(student, case):
    """compares each row of a table with one query"""
    assert_agrees(student.cosine_similarity, *case)


@check("embeddings.cosine_similarity", points=0.5)
@given(case=vector_pairs(",", "B,B", "V,", "V,", "B1,V", "B1,1V", "BV,", "BV,BV", smallest=1))
def test_similarity_broadcasts(student, case):
    """works along the last axis and broadcasts the others, also when a size is 1"""
    assert_agrees(student.cosine_similarity, *case)


@check("embeddings.cosine_similarity", points=0.5)
@fewer_cases
@given(case=zero_and_almost_pairs())
def test_similarity_of_zero_vector(student, case):
    """gives 0 for a zero vector, but not for a vector that merely holds a zero"""
    zero, almost = case
    assert_agrees(student.cosine_similarity, *zero)
    assert_agrees(student.cosine_similarity, *almost)


@check("embeddings.cosine_similarity", points=0.25)
@fewer_cases
@given(case=pairs_with_zero_rows(["rows", "both zero"]))
@example(case=SPECIAL_PAIRS)
def test_similarity_with_zero_rows(student, case):
    """gives 0 for the zero vectors of a batch, and the cosine for the rest"""
    assert_agrees(student.cosine_similarity, *case)


@check("embeddings.cosine_similarity", points=0.25)
@fewer_cases
@given(case=pairs_with_zero_rows(["query", "zero query", "all pairs"]))
def test_similarity_broadcasts_zero_rows(student, case):
    """gives 0 for a zero vector that is broadcast, and the cosine for the rest"""
    assert_agrees(student.cosine_similarity, *case)


@check("embeddings.cosine_distance", points=0.5)
@given(case=vector_pairs(","))
def test_distance_of_two_vectors(student, case):
    """is 1 minus the cosine, from 0 up to 2"""
    assert_agrees(student.cosine_distance, *case)


@check("embeddings.cosine_distance", points=0.25)
@fewer_cases
@given(case=vector_pairs("B,B"))
def test_distance_row_by_row(student, case):
    """compares two matrices row by row"""
    assert_agrees(student.cosine_distance, *case)


@check("embeddings.cosine_distance", points=0.25)
@given(case=pairs_with_zero_rows() | vector_pairs(",", "B,B", "V,", "B1,V", smallest=1))
@example(case=SPECIAL_PAIRS)
def test_distance_with_zero_rows(student, case):
    """broadcasts, and gives 1 for the zero vectors of a batch"""
    assert_agrees(student.cosine_distance, *case)


@check("embeddings.nearest", points=0.5)
@fewer_cases
@given(case=nearest_inputs(same_length=True))
@example(case=long_ranking())
@example(case=(CLOSE_ROWS, CLOSE_ROWS[0], 4))
def test_nearest_order(student, case):
    """returns the ids of the k most similar rows, best first"""
    assert_agrees(student.nearest, *case)


@check("embeddings.nearest", points=0.25)
@fewer_cases
@given(case=nearest_inputs(same_length=True))
def test_nearest_one(student, case):
    """returns a list also for k = 1"""
    table, query, _ = case
    assert_agrees(student.nearest, table, query, 1)


@check("embeddings.nearest", points=0.75)
@given(case=nearest_inputs())
def test_nearest_by_angle(student, case):
    """ranks by angle, whatever the rows' lengths"""
    assert_agrees(student.nearest, *case)


@check("embeddings.nearest", points=0.25)
@given(case=nearest_inputs(zero_row=True))
@example(case=(np.array([[1.0, -1.0], [0.0, 0.0], [0.0, -2.0], [-1.0, 1.0], [0.0, 1.0]]), np.array([2.0, 1.0]), 5))
def test_nearest_zero_row(student, case):
    """ranks a zero row between the positive and the negative similarities"""
    assert_agrees(student.nearest, *case)


@check("embeddings.nearest", points=0.75)
@given(case=excluding_inputs())
def test_nearest_exclude(student, case):
    """replaces excluded ids by the next best"""
    assert_agrees(student.nearest, *case)


@check("embeddings.nearest", points=0.5)
@given(case=too_few_inputs())
@example(case=(np.array([[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0]]), np.array([1.0, 0.0]), 2, [0, 2]))  # -1 is a score too
def test_nearest_too_few(student, case):
    """returns just the rows that remain when they are fewer than k"""
    assert_agrees(student.nearest, *case)


@check("embeddings.analogy", points=0.5)
@fewer_cases
@given(case=analogy_inputs([1], same_length=True))
def test_analogy_direction(student, case):
    """takes the step from a to b, starting at c"""
    assert_agrees(student.analogy, *case)


@check("embeddings.analogy", points=0.5)
@fewer_cases
@given(case=analogy_inputs([2], same_length=True))
def test_analogy_several(student, case):
    """gives k answers, best first"""
    assert_agrees(student.analogy, *case)


@check("embeddings.analogy", points=0.75)
@given(case=analogy_inputs([1]))
def test_analogy_unit_rows(student, case):
    """gives the rows' lengths no say"""
    assert_agrees(student.analogy, *case)


@check("embeddings.analogy", points=0.75)
@given(case=analogy_inputs([2, 3], same_length=True, question_ranks_high=True))
def test_analogy_leaves_out_the_question(student, case):
    """leaves out a, b and c, and still gives k answers"""
    assert_agrees(student.analogy, *case)


@check("embeddings.analogy", points=0.5)
@given(case=short_analogy_inputs())
@example(case=(np.vstack([CLOSE_ROWS, [-1.0, 0.0]]), 1, 1, 0, 4))  # the query is row 0, and the last row its opposite
def test_analogy_too_few(student, case):
    """ranks all other rows, zero rows too, when k asks for that many or more"""
    assert_agrees(student.analogy, *case)
