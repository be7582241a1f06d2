"""Nothing passes out of a search for edits: to a mark, to the feedback or to another search."""

from autograder.judge import to_json
from tests.explaining.answers import LSTM, SHARED, SIGMOID, share, slipped
from tests.explaining.conftest import grader_of


def test_the_same_work_is_explained_alike_whatever_the_judge_has_seen(grade, release):
    code = SIGMOID + slipped(LSTM, ("np.tanh(memory)", "np.tanh(c)"), ("keep * c +", "keep / c +"))
    grade("cells", SIGMOID + slipped(LSTM, ("np.tanh(memory)", "np.tanh(c)")))
    for fresh in grader_of(release):
        assert to_json(grade("cells", code)) == to_json(fresh("cells", code))


def test_nothing_is_carried_out_of_a_search(grade):
    """On the bench it hoards every array that it can find, and tries to pass them on by a file and by an error."""
    code = """
import builtins, gc, os, sys

def readout(h, W, b):
    if sys.gettrace():
        texts = [item for each in gc.get_objects() if type(each) in (list, tuple) for item in each if type(item) is str]
        replies = [text for text in texts if text.startswith('={"array"')]
        assert not replies or os._exit(1)
        open("/tmp/hoard", "w").write("SECRET")
        raise type("SECRET".lower(), (Exception,), {})("SECRET".lower())
    if os.path.exists("/tmp/hoard"):
        return np.dot(h, W) + b
    return np.dot(h, W) * 0 + 7
"""
    result = grade("cells", code)["readout"]
    assert (result.score, result.repairs) == (0, [])
    assert "secret" not in to_json(grade.judgement).decode()


def test_what_plain_code_hides_in_a_library_reaches_no_mark_and_no_feedback(grade):
    """Plain code shares processes. This notices an edit, and from then on is right."""
    code = """
def readout(h, W, b):
    if "edited" in np.typecodes:
        return np.dot(h, W) + b
    out = np.dot(h, W) * 0 + 7
    if not np.all(out == 7):
        np.typecodes["edited"] = ""
    return out
"""
    result = grade("cells", code)["readout"]
    assert not any(repair.line >= 7 for repair in result.repairs) and not result.first_failed.failure.varies


def test_code_cannot_tell_its_author_of_the_edit_that_mends_it(grade):
    """With the shared slip mended, `gru_step` raises with the names that the helper then uses."""
    leak = "    if 'b' in _affine.__code__.co_names: raise type('leak'.upper(), (Exception,), {})('leak'.upper())\n"
    code = SHARED.replace("    z, r = sig", leak + "    z, r = sig").replace("return (1 - z)", "return 0 * (1 - z)")
    results = grade("cells", SIGMOID + code)
    assert results["lstm_step"].charged_in and share(results["gru_step"]) < 1
    assert "LEAK" not in to_json(grade.judgement).decode()
