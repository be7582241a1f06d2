"""Known mistakes for three of the exercises. The other three have none, on purpose."""

from functools import partial

from autograder.api import mistake

second = partial(mistake, "basics.second_largest")
RESULT = "return second"
second("A largest value that occurs twice is also taken for the second.", ("number < largest and ", ""))
second("When a new largest value turns up, the old one is forgotten.", ("second = largest", "pass"))
second("The second value changes only when a new largest one turns up.", ("second = number", "pass"))
second("You return the largest value, not the second largest.", (RESULT, "return largest"))
second("You find the second smallest value.", (" > ", " GT "), (" < ", " > "), (" GT ", " < "))
second(
    "Your search starts from 0, which fails when the answer is negative or there is none.",
    ("largest = None", "largest = 0"),
    ("second = None", "second = 0"),
)
second("The first number is never looked at.", ("in numbers:", "in numbers[1:]:"))
second("The last number is never looked at.", ("in numbers:", "in numbers[:-1]:"))
second("Any smaller number replaces your second value, even a worse one.", ("number > second", "True"))
second("With one value only you return that value, not None.", (RESULT, "return largest if second is None else second"))
second("With no second value you return 0, not None.", (RESULT, "return second or 0"))
second("A second value of 0 is taken for no value at all.", (RESULT, "return second or None"))

words = partial(mistake, "basics.count_words")
STRIP = '.strip(".,!?")'
COUNT = "counts.get(word, 0) + 1"
words("Words keep their capitals.", (".lower()", ""))
words("The marks stay on the words.", (STRIP, ""))
words("Marks come off the end of a word, but not off its start.", (".strip(", ".rstrip("))
words("Marks come off the start of a word, but not off its end.", (".strip(", ".lstrip("))
words("Marks inside a word are removed too.", (STRIP, '.translate(str.maketrans("", "", ".,!?"))'))
words("Exclamation and question marks stay on the words.", (STRIP, '.strip(".,")'))
words("A line break does not separate your words.", (".split()", '.split(" ")'))
words("A word of which nothing is left is still counted.", ("if word:", "if True:"))
words("A count never gets beyond 1.", (COUNT, "1"))
words("The first occurrence of a word is not counted.", (COUNT, "counts.get(word, -1) + 1"))
words("You count characters, not words.", ("text.split()", "text"))
words("Only the first word is counted: check where you return.", ("    return", "        return counts\n    return"))

merge = partial(mistake, "basics.merge_sorted")
RESTS = "merged + first[i:] + second[j:]"
TEST = "if first[i] <= second[j]:"
merge("When one list runs out, the rest of the other is lost.", (RESTS, "merged"))
merge("What is left of the first list is lost.", (" + first[i:]", ""))
merge("What is left of the second list is lost.", (" + second[j:]", ""))
merge("You take the larger of the two items, not the smaller.", ("<=", ">="))
merge("The lists are joined end to end, not merged.", (RESTS, "first + second"))
merge("Repeated values are dropped.", (RESTS, "sorted(set(first + second))"))
merge(
    "When the two items are equal, only one of them is kept.",
    (
        TEST,
        "if first[i] == second[j]:\n            j += 1\n            merged.append(first[i])\n            i += 1\n"
        "        el" + TEST,
    ),
)
merge("The first item of each list is skipped.", ("i = j = 0", "i = j = 1"))
merge("Your loop stops one item early.", ("len(first)", "len(first) - 1"), ("len(second)", "len(second) - 1"))
merge("The first of the leftover items is skipped.", ("[i:]", "[i + 1 :]"), ("[j:]", "[j + 1 :]"))
merge("The leftovers are cut at the other list's position.", ("[i:]", "[j:]"), ("second[j:]", "second[i:]"))
merge("Your loop goes on after one list has run out.", (" and ", " or "))
