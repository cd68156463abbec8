"""The two ways in which work stops for a reason that a person can mend."""


class CourseError(Exception):
    """A command cannot go on. The message names the file, the cause and what to do."""


class Held(Exception):
    """One submission cannot be graded. The message gives the cause and what to do."""
