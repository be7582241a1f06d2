"""Shows the marker, in formgrader, the edit that mends a student's code.

nbgrader makes a student's feedback from the autograded notebook, so the edit is never stored there. It is read from the
private result each time that formgrader draws a page.
"""

from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbgrader.coursedir import CourseDirectory

from rnnlab.nbgrader.assignment import Assignment
from rnnlab.nbgrader.cells import Notebook, grade_id, is_automatic
from rnnlab.nbgrader.history import stored_result
from rnnlab.nbgrader.markup import code_output
from rnnlab.pages import code
from rnnlab.releasing.workbooks import graded_cell_id


class ShowRepairs(Preprocessor):
    def preprocess(self, notebook: Notebook, resources: dict[str, Any]) -> tuple[Notebook, dict[str, Any]]:
        # Only formgrader's page for one submission has this resource. The configuration may name this class twice.
        if "submission_id" not in resources or resources.get(__name__):
            return notebook, resources
        resources[__name__] = True
        assignment = Assignment(CourseDirectory(config=self.config), resources["assignment_id"])
        own_folder = assignment.folder("autograded", resources["student"])
        if own_folder.resolve() != Path(resources["metadata"]["path"]).resolve():  # it can switch to another course
            return notebook, resources
        result = stored_result(assignment.result_file(resources["student"]))
        edits = {graded_cell_id(each.name): each.repairs for each in (result.exercises if result else [])}
        for cell in filter(is_automatic, notebook.cells):
            if repairs := edits.get(grade_id(cell)):
                cell["outputs"].insert(1, code_output(code.repairs(repairs), ""))  # below the mark
        return notebook, resources
