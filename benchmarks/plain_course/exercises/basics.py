"""Loops and branches over lists, strings, tuples and dictionaries.

Plain Python is enough. No function may change its arguments.
"""


def second_largest(numbers: list[int]) -> int | None:
    """Return the second largest of the different values in numbers, or None if there are fewer than two.

    The numbers come in any order, and may be negative. A value that occurs several times counts once.

    >>> second_largest([4, 9, 2, 9, 7])
    7
    """
    raise NotImplementedError


def compress(text: str) -> str:
    """Return text with each run of equal letters written as the letter and then the length of the run.

    A letter that stands alone gets no number. Capital and small letters differ. The text holds only letters, and may
    be empty.

    >>> compress("aaabccaa")
    'a3bc2a2'
    """
    raise NotImplementedError


def count_words(text: str) -> dict[str, int]:
    """Return a dictionary that says how often each word occurs in text.

    Words are separated by spaces or line breaks, one or more. Put each word in small letters, and take the marks
    . , ! ? off both of its ends. Marks inside a word stay. If nothing is left of a word, leave it out.

    >>> count_words("The cat, the dog!")
    {'the': 2, 'cat': 1, 'dog': 1}
    """
    raise NotImplementedError


def merge_sorted(first: list[int], second: list[int]) -> list[int]:
    """Return one list with all the items of first and second, smallest first.

    Both lists are already in that order, and either may be empty. Keep repeated values. Try it without sorting.

    >>> merge_sorted([1, 4, 6], [2, 4])
    [1, 2, 4, 4, 6]
    """
    raise NotImplementedError


def is_balanced(text: str) -> bool:
    """Return whether the brackets (), [] and {} in text are properly matched.

    Each opening bracket must be closed later by one of its own kind, the one opened last being closed first, and no
    closing bracket may be left over. Other characters do not matter, so a text with no brackets is balanced.

    >>> is_balanced("f(a[1]) {}")
    True
    >>> is_balanced("([)]")
    False
    """
    raise NotImplementedError


def best_student(results: list[tuple[str, int]]) -> tuple[str, float]:
    """Return (name, average) for the student whose average score is highest.

    results holds (name, score) pairs in any order, with scores from 0 to 100. A student may have any number of them.
    Do not round. In a tie, take the name that comes first in the alphabet. Raise ValueError if results is empty.

    >>> best_student([("ann", 70), ("bob", 90), ("ann", 85), ("bob", 50)])
    ('ann', 77.5)
    """
    raise NotImplementedError
