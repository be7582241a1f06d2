"""The sandbox. These modules are the judge's end of it, and `confined` is the student's."""
