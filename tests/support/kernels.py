"""Short ways to start a kernel and to read what a cell gave."""

import ast

from course.kernel import Session, confinement
from course.settings import Limits, Settings


def new_session(files=None, *, cold=False, **limits):
    """Confined wherever that can be had: the cells of these tests are our own."""
    settings = Settings(allow_unconfined=True, cold_kernels=cold, limits=Limits(**limits))
    return Session(files or {}, settings)


def switch_confinement_off(monkeypatch):
    monkeypatch.setattr(confinement, "confinement_problem", lambda: "It is switched off.")


def printed(run):
    return "".join(output.text for output in run.outputs if output.output_type == "stream")


def value(session, source):
    """The value of a cell's last line."""
    run = session.run(source)
    assert run.failure is None, run.outputs
    [result] = [output for output in run.outputs if output.output_type == "execute_result"]
    return ast.literal_eval(result.data["text/plain"])
