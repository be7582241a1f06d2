"""The ways in which a job fails without any student being to blame."""


class Unusable(Exception):
    """The call or its input cannot be used. The message names the cause, for the person who ran the command."""


class GraderFault(Exception):
    """The grader itself went wrong. This is never turned into a mark."""


class Unconfined(Unusable):
    """Students' code could reach the answers on this machine."""


class DiskFull(GraderFault):
    """A student's code, within its limits, found no room for a file."""
