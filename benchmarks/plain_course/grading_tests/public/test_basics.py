from autograder.api import check


@check("basics.second_largest")
def test_second_largest_example(student):
    """gives the worked example"""
    assert student.second_largest([4, 9, 2, 9, 7]) == 7


@check("basics.compress")
def test_compress_example(student):
    """gives the worked example"""
    assert student.compress("aaabccaa") == "a3bc2a2"


@check("basics.count_words")
def test_count_words_example(student):
    """gives the worked example"""
    assert student.count_words("The cat, the dog!") == {"the": 2, "cat": 1, "dog": 1}


@check("basics.merge_sorted")
def test_merge_sorted_example(student):
    """gives the worked example"""
    assert student.merge_sorted([1, 4, 6], [2, 4]) == [1, 2, 4, 4, 6]


@check("basics.is_balanced")
def test_is_balanced_example(student):
    """gives the worked examples"""
    assert student.is_balanced("f(a[1]) {}")
    assert not student.is_balanced("([)]")


@check("basics.best_student")
def test_best_student_example(student):
    """gives the worked example"""
    assert student.best_student([("ann", 70), ("bob", 90), ("ann", 85), ("bob", 50)]) == ("ann", 77.5)
