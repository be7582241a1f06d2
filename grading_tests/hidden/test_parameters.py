from hypothesis import example, given

from autograder.api import assert_agrees, assert_close, assert_raises, check, exercise, unit, with_reference
from grading_tests.strategies import fewer_cases
from grading_tests.strategies.parameters import bias_counts, cells, layer_sizes, unknown_cells

unit("parameters", order=2, core=True, one_result=True)
exercise("parameters.recurrent_parameters", absolute=0, relative=0)
exercise("parameters.model_parameters", absolute=0, relative=0)

# No drawn name has this length. So a size that is made from it stays out of the kit, and a table of its cases fails.
NEVER_PUBLIC = "SimpleRNN"


@check("parameters.recurrent_parameters", points=0.5)
@fewer_cases
@given(sizes=layer_sizes(2))
@example(sizes=(100, 256))
@example(sizes=(1, 1))
def test_rnn_count(student, sizes):
    """counts W, U and, by default, one bias for an RNN"""
    assert_agrees(student.recurrent_parameters, "rnn", *sizes)


@check("parameters.recurrent_parameters", points=0.5)
@fewer_cases
@given(sizes=layer_sizes(2))
@example(sizes=(100, 256))
@example(sizes=(2, 3))
@example(sizes=(1501, 1801))  # float32 cannot hold the count
def test_gru_count(student, sizes):
    """counts the three gates of a GRU"""
    assert_agrees(student.recurrent_parameters, "gru", *sizes)


@check("parameters.recurrent_parameters", points=0.5)
@fewer_cases
@given(sizes=layer_sizes(2))
@example(sizes=(100, 256))
@example(sizes=(5, 2))
def test_lstm_count(student, sizes):
    """counts the four gates of an LSTM"""
    assert_agrees(student.recurrent_parameters, "lstm", *sizes)


def assert_times_an_rnn(count, cell, times, sizes, biases):
    rnn = count("rnn", *sizes, biases)
    assert_close(count(cell, *sizes, biases), times * rnn)
    # The ratio alone would also hold for a table of three numbers.
    assert rnn < count("rnn", sizes[0] + 1, sizes[1] + 1, biases), "a larger RNN has more parameters"


@check("parameters.recurrent_parameters", points=0.5)
@fewer_cases
@given(sizes=layer_sizes(2), biases=bias_counts)
@example(sizes=(100, 256), biases=1)
@example(sizes=(100, 256), biases=2)
def test_gru_ratio(student, sizes, biases):
    """makes a GRU exactly 3 times as large as an RNN, whose count grows with its sizes"""
    assert_times_an_rnn(student.recurrent_parameters, "gru", 3, sizes, biases)


@check("parameters.recurrent_parameters", points=0.5)
@fewer_cases
@given(sizes=layer_sizes(2), biases=bias_counts)
@example(sizes=(100, 256), biases=1)
@example(sizes=(100, 256), biases=2)
def test_lstm_ratio(student, sizes, biases):
    """makes an LSTM exactly 4 times as large as an RNN, whose count grows with its sizes"""
    assert_times_an_rnn(student.recurrent_parameters, "lstm", 4, sizes, biases)


@check("parameters.recurrent_parameters", points=1)
@given(cell=cells, sizes=layer_sizes(2))
@example(cell="rnn", sizes=(3, 2))
@example(cell="gru", sizes=(2, 5))
@example(cell="lstm", sizes=(4, 3))
def test_layer_second_bias(student, cell, sizes):
    """counts a second bias vector in each gate when biases is 2"""
    assert_agrees(student.recurrent_parameters, cell, *sizes, biases=2)


@check("parameters.recurrent_parameters", points=0.5)
@given(unknown=unknown_cells)
@example(unknown="LSTM")
@example(unknown="transformer")
@example(unknown="gru ")
@example(unknown=NEVER_PUBLIC)
def test_layer_unknown_cell(student, unknown):
    """raises ValueError for an unknown cell, and counts a known one"""
    assert_raises(ValueError, student.recurrent_parameters, unknown, 3, 5)
    assert 0 < student.recurrent_parameters("rnn", 3, 5) < student.recurrent_parameters("rnn", 4 + len(unknown), 6)


def assert_growth_agrees(count, smaller, larger):
    """Compare a difference of two counts, in which a mistake in another layer cancels."""
    before, expected_before = with_reference(count, *smaller)
    after, expected_after = with_reference(count, *larger)
    assert_close(after - before, expected_after - expected_before)


@check("parameters.model_parameters", points=1.25)
@given(cell=cells, sizes=layer_sizes(4))
@example(cell="rnn", sizes=(5000, 100, 256, 1))
@example(cell="rnn", sizes=(1, 1, 1, 1))
@example(cell="gru", sizes=(7, 2, 3, 5))
@example(cell="lstm", sizes=(9, 5, 2, 3))
def test_model_count(student, cell, sizes):
    """adds up the embedding, the recurrent layer and the dense layer with its bias"""
    assert_agrees(student.model_parameters, cell, *sizes)


@check("parameters.model_parameters", points=0.75)
@given(cell=cells, sizes=layer_sizes(4))
@example(cell="rnn", sizes=(45, 24, 32, 2))
@example(cell="gru", sizes=(45, 24, 32, 2))
@example(cell="lstm", sizes=(45, 24, 32, 2))
@example(cell="rnn", sizes=(10000, 32, 64, 2))
@example(cell="gru", sizes=(10000, 32, 64, 2))
@example(cell="lstm", sizes=(10000, 32, 64, 2))
def test_model_second_bias(student, cell, sizes):
    """counts the second bias in the recurrent layer alone"""
    assert_agrees(student.model_parameters, cell, *sizes, biases=2)


@check("parameters.model_parameters", points=0.75)
@given(cell=cells, sizes=layer_sizes(4), biases=bias_counts)
@example(cell="gru", sizes=(6, 2, 3, 4), biases=1)
@example(cell="rnn", sizes=(60_000, 301, 3, 2), biases=1)  # float32 cannot hold the counts
def test_model_vocabulary(student, cell, sizes, biases):
    """grows by one row of the embedding for each further word"""
    words, *others = sizes
    assert_growth_agrees(student.model_parameters, (cell, words, *others, biases), (cell, words + 1, *others, biases))


@check("parameters.model_parameters", points=0.75)
@given(sizes=layer_sizes(4))
def test_model_gates(student, sizes):
    """grows by three gates, and by nothing else, from an RNN to an LSTM"""
    assert_growth_agrees(student.model_parameters, ("rnn", *sizes), ("lstm", *sizes))


@check("parameters.model_parameters", points=0.5)
@given(unknown=unknown_cells, cell=cells)
@example(unknown="gru ", cell="gru")
@example(unknown=NEVER_PUBLIC, cell="rnn")
def test_model_unknown_cell(student, unknown, cell):
    """raises ValueError for an unknown cell, and counts a known one"""
    assert_raises(ValueError, student.model_parameters, unknown, 11, 3, 5, 2)
    assert student.model_parameters(cell, 11 + len(unknown), 3, 5, 2) > 0, f"a {cell} model has parameters"
