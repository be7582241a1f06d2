"""Finds the student's line of a known mistake, by the values that it computes."""

from collections.abc import Callable, Hashable, Sequence

from autograder.data.traces import Event
from autograder.explain.combining import MistakeEdit

Identity = Callable[[Event], Hashable]  # what makes two values the same


def first_wrong_value(
    with_it: Sequence[Event],
    without_it: Sequence[Event],
    edited: Callable[[Event], bool],
    own: Sequence[Event],
    mistake: MistakeEdit,
) -> Event | None:
    """The student's first event with a value that the reference's `edited` lines compute only with the mistake."""
    identities: list[Identity] = [lambda event: event.signature]
    if not any(text.strip() for *_, text in mistake.changes):  # a missing term leaves a known value in a variable
        identities.append(lambda event: (event.signature, not event.key))
    identities.append(lambda event: (event.signature, *event.kind.split()[2:]))  # a known value in another shape
    for identity in identities:
        usual = set(map(identity, without_it))
        firsts = {identity(event): event for event in reversed(own) if event.signature}
        novel = (identity(event) for event in with_it if edited(event) and identity(event) not in usual)
        if found := next((firsts[value] for value in novel if value in firsts), None):
            return found
    return None
