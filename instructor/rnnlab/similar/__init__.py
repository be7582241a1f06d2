"""Evidence of copying, for a person to judge. Nothing here changes a mark, and no student's code is parsed or run.

It goes one way: `lexing` cuts a file into definitions and statements, `traits` says what a copy of each would keep,
`weighing` scores a pair by how rare its shared traits are, `pairs` finds the pairs that stand out, and `command` reads
the graded folder and writes the table and the `page`.

No library makes the fingerprints: one is a run of six tokens, and the work is in the weighing. copydetect gives
`gate.W` and `gate.U` the same token, and its hashes differ from run to run. compare50 brings CS50's client library and
needs NumPy 2. Dolos needs Node.js, and compares every pair. None of them knows the students' mistakes.
"""
