"""Finds the student's line of a known mistake, by the values that it computes."""

from collections.abc import Callable, Hashable, Sequence

from autograder.data.traces import Event

# What makes two values the same. A missing term leaves a known value in a variable, and a transpose in another shape.
_IDENTITIES: list[Callable[[Event], Hashable]] = [
    lambda event: event.signature,
    lambda event: (event.signature, not event.key),
    lambda event: (event.signature, *event.kind.split()[2:]),
]


def first_wrong_value(
    with_it: Sequence[Event], without_it: Sequence[Event], edited: Callable[[Event], bool], own: Sequence[Event]
) -> Event | None:
    """The student's first event with a value that the reference's `edited` lines compute only with the mistake."""
    for identity in _IDENTITIES:
        usual = set(map(identity, without_it))
        firsts = {identity(event): event for event in reversed(own) if event.signature}
        novel = (identity(event) for event in with_it if edited(event) and identity(event) not in usual)
        if found := next((firsts[value] for value in novel if value in firsts), None):
            return found
    return None
