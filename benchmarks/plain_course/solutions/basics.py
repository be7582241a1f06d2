def second_largest(numbers: list[int]) -> int | None:
    largest = None
    second = None
    for number in numbers:
        if largest is None or number > largest:
            second = largest
            largest = number
        elif number < largest and (second is None or number > second):
            second = number
    return second


def compress(text: str) -> str:
    result = ""
    start = 0
    while start < len(text):
        end = start
        while end < len(text) and text[end] == text[start]:
            end += 1
        result += text[start]
        if end - start > 1:
            result += str(end - start)
        start = end
    return result


def count_words(text: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for piece in text.split():
        word = piece.lower().strip(".,!?")
        if word:
            counts[word] = counts.get(word, 0) + 1
    return counts


def merge_sorted(first: list[int], second: list[int]) -> list[int]:
    merged = []
    i = j = 0
    while i < len(first) and j < len(second):
        if first[i] <= second[j]:
            merged.append(first[i])
            i += 1
        else:
            merged.append(second[j])
            j += 1
    return merged + first[i:] + second[j:]


def is_balanced(text: str) -> bool:
    partners = {")": "(", "]": "[", "}": "{"}
    still_open = []
    for character in text:
        if character in "([{":
            still_open.append(character)
        elif character in partners:
            if not still_open or still_open[-1] != partners[character]:
                return False
            still_open.pop()
    return len(still_open) == 0


def best_student(results: list[tuple[str, int]]) -> tuple[str, float]:
    if not results:
        raise ValueError("there are no results")
    scores: dict[str, list[int]] = {}
    for name, score in results:
        scores.setdefault(name, []).append(score)
    best_name, best_average = "", -1.0
    for name in sorted(scores):
        average = sum(scores[name]) / len(scores[name])
        if average > best_average:
            best_name, best_average = name, average
    return best_name, best_average
