"""The two ways in which `helpers` refuses."""


class FitError(ValueError):
    """The numbers given have no answer. The message names the cause."""


class DataError(Exception):
    """A data file is missing or altered. The message names the file and what to do."""
