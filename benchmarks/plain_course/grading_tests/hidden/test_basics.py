from hypothesis import example, given
from hypothesis import strategies as st

from autograder.api import assert_agrees, check, unit

unit("basics", order=1, core=True)


@check("basics.second_largest", points=2)
@given(numbers=st.lists(st.integers(1, 50), min_size=2, max_size=8, unique=True))
def test_second_largest_different(student, numbers):
    """finds it among different positive numbers"""
    assert_agrees(student.second_largest, numbers)


@check("basics.second_largest", points=1)
@given(numbers=st.lists(st.integers(1, 5), min_size=4, max_size=9))
def test_second_largest_repeats(student, numbers):
    """counts a repeated value once"""
    assert_agrees(student.second_largest, numbers)


@check("basics.second_largest", points=1)
@given(numbers=st.lists(st.integers(-9, 3), min_size=2, max_size=6, unique=True))
def test_second_largest_negative(student, numbers):
    """handles zero and negative numbers"""
    assert_agrees(student.second_largest, numbers)


@check("basics.second_largest", points=1)
@given(numbers=st.lists(st.integers(1, 3), max_size=3))
@example(numbers=[])
@example(numbers=[5, 5])
def test_second_largest_short(student, numbers):
    """returns None just when there is no second value"""
    assert_agrees(student.second_largest, numbers)


def runs(letters, shortest, longest):
    run = st.tuples(st.sampled_from(letters), st.integers(shortest, longest))
    chosen = st.lists(run, min_size=1, max_size=4, unique_by=lambda pair: pair[0])
    return chosen.map(lambda pairs: "".join(letter * length for letter, length in pairs))


@check("basics.compress", points=2)
@given(text=runs("abcde", 2, 5))
def test_compress_runs(student, text):
    """writes each run as its letter and its length"""
    assert_agrees(student.compress, text)


@check("basics.compress", points=1)
@given(text=runs("abcde", 1, 2))
@example(text="")
def test_compress_single(student, text):
    """handles single letters and the empty text"""
    assert_agrees(student.compress, text)


@check("basics.compress", points=1)
@given(text=st.text("abA", min_size=3, max_size=10))
def test_compress_returning(student, text):
    """keeps separate runs apart, and capitals from small letters"""
    assert_agrees(student.compress, text)


@check("basics.compress", points=1)
@given(text=runs("xyz", 8, 13))
def test_compress_long(student, text):
    """handles runs of ten or more"""
    assert_agrees(student.compress, text)


WORDS = ["the", "cat", "a", "dog", "then", "at"]


def sentences(words, gaps=(" ",)):
    pieces = st.lists(st.tuples(st.sampled_from(words), st.sampled_from(gaps)), min_size=1, max_size=7)
    return pieces.map(lambda pairs: "".join(word + gap for word, gap in pairs)[:-1])


@check("basics.count_words", points=2)
@given(text=sentences(WORDS))
def test_count_words_plain(student, text):
    """counts plain words"""
    assert_agrees(student.count_words, text)


@check("basics.count_words", points=1)
@given(text=sentences(["the", "The", "THE", "cat", "Cat"]))
def test_count_words_capitals(student, text):
    """puts words in small letters"""
    assert_agrees(student.count_words, text)


@check("basics.count_words", points=1)
@given(text=sentences(["cat", "cat,", "dog.", "dog?!", "...and", "yes!", "3.5", "it's", "dogs'", "?"]))
def test_count_words_marks(student, text):
    """takes the marks off the ends of a word"""
    assert_agrees(student.count_words, text)


@check("basics.count_words", points=1)
@given(text=sentences(WORDS, gaps=(" ", "   ", "\n")))
@example(text="")
def test_count_words_gaps(student, text):
    """handles extra spaces, line breaks and the empty text"""
    assert_agrees(student.count_words, text)


def ascending(lowest, highest, **sizes):
    return st.lists(st.integers(lowest, highest), **sizes).map(sorted)


@check("basics.merge_sorted", points=2)
@given(numbers=st.lists(st.integers(-20, 40), min_size=6, max_size=6, unique=True))
def test_merge_sorted_even(student, numbers):
    """merges two lists of the same length"""
    assert_agrees(student.merge_sorted, sorted(numbers[:3]), sorted(numbers[3:]))


@check("basics.merge_sorted", points=1)
@given(numbers=st.lists(st.integers(0, 40), min_size=7, max_size=7, unique=True), cut=st.sampled_from([1, 2, 5, 6]))
def test_merge_sorted_uneven(student, numbers, cut):
    """merges a short list with a long one"""
    assert_agrees(student.merge_sorted, sorted(numbers[:cut]), sorted(numbers[cut:]))


@check("basics.merge_sorted", points=1)
@given(first=ascending(0, 4, min_size=2, max_size=5), second=ascending(0, 4, min_size=2, max_size=5))
def test_merge_sorted_repeats(student, first, second):
    """keeps repeated values"""
    assert_agrees(student.merge_sorted, first, second)


@check("basics.merge_sorted", points=1)
@given(numbers=ascending(0, 20, max_size=4))
def test_merge_sorted_empty(student, numbers):
    """handles an empty list on either side"""
    assert_agrees(student.merge_sorted, numbers, [])
    assert_agrees(student.merge_sorted, [], numbers)


def balanced(pairs, fillers=("",)):
    def extend(inner):
        parts = st.tuples(st.sampled_from(pairs), inner, inner)
        return parts.map(lambda part: part[0][0] + part[1] + part[0][1] + part[2])

    return extend(st.recursive(st.sampled_from(fillers), extend, max_leaves=4))


PAIRS = ["()", "[]", "{}"]


@check("basics.is_balanced", points=2)
@given(text=balanced(["()"]), extra=st.sampled_from("()"))
def test_is_balanced_round(student, text, extra):
    """notices a round bracket too many"""
    assert_agrees(student.is_balanced, text)
    assert_agrees(student.is_balanced, text + extra)
    assert_agrees(student.is_balanced, extra + text)


@check("basics.is_balanced", points=1)
@given(text=balanced(PAIRS), wrong=st.sampled_from(["(]", "[}", "{)", "[", "{", "]", "}"]))
def test_is_balanced_kinds(student, text, wrong):
    """matches each bracket with its own kind"""
    assert_agrees(student.is_balanced, text)
    assert_agrees(student.is_balanced, text + wrong)


@check("basics.is_balanced", points=1)
@given(text=balanced(PAIRS), wrong=st.sampled_from([")(", "][", "([)]", "{(})"]))
def test_is_balanced_order(student, text, wrong):
    """notices brackets in the wrong order"""
    assert_agrees(student.is_balanced, text)
    assert_agrees(student.is_balanced, text + wrong)


@check("basics.is_balanced", points=1)
@given(text=balanced(PAIRS, fillers=("a", "x + 1", " ")))
@example(text="")
@example(text="abc")
def test_is_balanced_other(student, text):
    """ignores other characters"""
    assert_agrees(student.is_balanced, text)
    assert_agrees(student.is_balanced, text + "(b")


names = st.sampled_from(["ann", "amy", "bob", "cleo", "dev"])
result = st.tuples(names, st.integers(1, 100))


@check("basics.best_student", points=1)
@given(results=st.lists(result, min_size=1, max_size=5, unique_by=(lambda r: r[0], lambda r: r[1])))
def test_best_student_single(student, results):
    """finds the best when each student has one score"""
    assert_agrees(student.best_student, results)


@check("basics.best_student", points=2)
@given(results=st.lists(result, min_size=5, max_size=10, unique_by=lambda r: r[1]))
def test_best_student_average(student, results):
    """averages each student's scores"""
    assert_agrees(student.best_student, results)


@check("basics.best_student", points=1)
@given(tied=st.lists(names, min_size=2, max_size=4, unique=True), score=st.integers(50, 100))
def test_best_student_tie(student, tied, score):
    """breaks a tie by the alphabet"""
    assert_agrees(student.best_student, [("abe", 40)] + [(name, score) for name in tied])


@check("basics.best_student", points=1)
@given(results=st.lists(st.tuples(names, st.sampled_from([0, 0, 100])), max_size=3))
@example(results=[])
@example(results=[("bob", 0)])
def test_best_student_edges(student, results):
    """handles scores of 0 and 100, and no results at all"""
    assert_agrees(student.best_student, results)
