"""nbgrader's gradebook, read and written with sqlite3.

nbgrader's own API takes two seconds to import and commits after every cell. Here a submission
is one transaction, so a killed run leaves it either as it was or wholly regraded.
"""

from course.gradebook.database import open_gradebook
from course.gradebook.labs import register_lab

__all__ = ["open_gradebook", "register_lab"]
