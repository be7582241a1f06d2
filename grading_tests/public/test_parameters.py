from autograder.api import assert_close, assert_raises, check


@check("parameters.recurrent_parameters")
def test_layer_example(student):
    """gives the worked example"""
    assert_close(student.recurrent_parameters("rnn", 100, 256), 91_392)
    assert_close(student.recurrent_parameters("gru", 100, 256), 274_176)
    assert_close(student.recurrent_parameters("lstm", 100, 256), 365_568)


@check("parameters.recurrent_parameters")
def test_layer_ratios(student):
    """keeps the GRU at 3 times and the LSTM at 4 times the RNN with two biases"""
    assert_close(student.recurrent_parameters("rnn", 14, 5, biases=2), 105)
    assert_close(student.recurrent_parameters("gru", 14, 5, biases=2), 3 * 105)
    assert_close(student.recurrent_parameters("lstm", 14, 5, biases=2), 4 * 105)


@check("parameters.recurrent_parameters")
def test_layer_unknown_cell(student):
    """raises ValueError for an unknown cell"""
    assert_raises(ValueError, student.recurrent_parameters, "transformer", 100, 256)
    assert_raises(ValueError, student.recurrent_parameters, "LSTM", 100, 256)


@check("parameters.model_parameters")
def test_model_example(student):
    """gives the worked example"""
    assert_close(student.model_parameters("rnn", 5000, 100, 256, 1), 591_649)


@check("parameters.model_parameters")
def test_model_small_vocabulary(student):
    """counts the three models for generated sentences as PyTorch does"""
    assert_close(student.model_parameters("rnn", 45, 24, 32, 2, biases=2), 3_002)
    assert_close(student.model_parameters("gru", 45, 24, 32, 2, biases=2), 6_714)
    assert_close(student.model_parameters("lstm", 45, 24, 32, 2, biases=2), 8_570)


@check("parameters.model_parameters")
def test_model_large_vocabulary(student):
    """counts the three IMDb models, which are far from 3 and 4 times apart"""
    assert_close(student.model_parameters("rnn", 10_000, 32, 64, 2, biases=2), 326_402)
    assert_close(student.model_parameters("gru", 10_000, 32, 64, 2, biases=2), 338_946)
    assert_close(student.model_parameters("lstm", 10_000, 32, 64, 2, biases=2), 345_218)


@check("parameters.model_parameters")
def test_model_unknown_cell(student):
    """raises ValueError for an unknown cell"""
    assert_raises(ValueError, student.model_parameters, "transformer", 5000, 100, 256, 1)
    assert_raises(ValueError, student.model_parameters, "LSTM", 5000, 100, 256, 1)
