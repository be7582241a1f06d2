"""All that the instructor has laid down for a class: the assignment's terms, the roster and the overrides."""

from collections.abc import Iterable
from dataclasses import dataclass

from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.marks import PENALTY
from rnnlab.grading.overrides import Given, Overrides, read_overrides
from rnnlab.grading.roster import EVERYONE, Roster, read_roster
from rnnlab.grading.state import State


@dataclass
class ClassRules:
    state: State
    roster: Roster
    overrides: Overrides

    @property
    def charges_lateness(self) -> bool:
        """A penalty of 0 for everyone turns the late rule off."""
        rule = self.state.terms.late
        return bool(rule and rule.percent_per_day) and PENALTY not in self.overrides.get(EVERYONE, Given()).rows

    def teams(self, names: Iterable[str]) -> list[list[str]]:
        """The teams of these students or groups, each once."""
        return list({team[0]: team for team in map(self.roster.team, names)}.values())


def read_rules(outputs: GradedFolder, state: State) -> ClassRules:
    """Raises Unusable unless every row of both files can be applied."""
    roster = read_roster(outputs, state)
    return ClassRules(state, roster, read_overrides(outputs, state, roster))
