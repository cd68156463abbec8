"""Runs student code in a confined, limited IPython kernel. `Session` is the way in."""

from course.kernel.confinement import confinement_problem
from course.kernel.launch import warm_up
from course.kernel.messages import Failure
from course.kernel.session import CellRun, NoAnswer, Session

__all__ = ["CellRun", "Failure", "NoAnswer", "Session", "confinement_problem", "warm_up"]
