"""Plain words for the exceptions that beginners meet most."""

import difflib
import re
from collections.abc import Iterable, Mapping

# Each row: the exception, a pattern in its message, a pattern in the cell's code, the help.
_HELP = (
    (
        "TypeError",
        r"for \^|xor",
        "",
        "In Python a power is written `**`. The sign `^` means something else.",
    ),
    (
        "KeyError",
        r"^-?\d+$",
        r"params\s*\[",
        'Coefficients are looked up by name, as in `params["Intercept"]`, '
        "or by position with `params.iloc[0]`.",
    ),
    (
        "KeyError",
        r"^-?\d+$",
        "",
        "pandas reads a number in square brackets as a label. For a position, use `.iloc[...]`.",
    ),
    (
        "TypeError",
        r"'(str|tuple)' object is not callable",
        r"plt\.(xlabel|ylabel|title)",
        'A line such as `plt.xlabel = "..."` has replaced that function with text. '
        'Change it to `plt.xlabel("...")`, then restart the kernel and run the cells again.',
    ),
    (
        "TypeError",
        r"object is not callable",
        "",
        "Something before a `(` is not a function. Is a `*` missing, should the brackets be "
        "square, or has a name such as `sum` been given a value? If so, rename it and restart "
        "the kernel.",
    ),
    (
        "TypeError",
        r"'(builtin_function_or_)?method'",
        "",
        "A method is used without being called. Add its round brackets, as in `.mean()`.",
    ),
    (
        "TypeError",
        r"NoneType",
        "",
        "A value is `None`. Is a function still unfinished, or missing its `return`?",
    ),
    (
        "TypeError",
        r"0-dimensional arrays|not 'Series'|cannot convert the series|length-1 arrays",
        "",
        "One number is needed here, not an array. `.item()` takes a lone number out of one, "
        "and NumPy's functions, unlike those of `math`, work on whole arrays.",
    ),
    (
        "ValueError",
        r"broadcast|same size|same first dimension|must match|same length",
        "",
        "Two arrays differ in length. Print the `.shape` of each: is one left from other data?",
    ),
    (
        "ValueError",
        r"truth value of an? (Series|array)",
        "",
        "Join conditions on columns with `&` or `|`, and put each one in round brackets.",
    ),
    (
        "ValueError",
        r"Expected (a )?2.?[Dd]",
        "",
        'scikit-learn wants a table of predictors. Use two pairs of brackets: `df[["name"]]`.',
    ),
    (
        "ValueError",
        r"read-only",
        "",
        "This array belongs to its table and cannot be changed. Work on a `.copy()` of it.",
    ),
    (
        "FileNotFoundError",
        "",
        "",
        "No file has that name. The data lie beside the notebook, so the file's name is enough; "
        "check its spelling and its capital letters.",
    ),
    (
        "IndentationError",
        "",
        "",
        "Lines of one block must start with the same number of spaces, and others with none.",
    ),
    (
        "SyntaxError",
        "",
        "",
        "Python cannot read this cell, so none of it ran. Look for an unclosed bracket or "
        "quotation mark, or a missing `*`, comma or colon.",
    ),
)
_UNKNOWN_COLUMN = {
    "KeyError": r"""['"]([^'"\[\]]+)['"]""",
    "AttributeError": r"'DataFrame' object has no attribute '(\w+)'",
    "PatsyError": r"name '(\w+)' is not defined",
    "FactorEvaluationError": r"name '(\w+)' is not defined",
}


def missing_name(message: str) -> str:
    """The name that a NameError is about."""
    found = re.search(r"name '(\w+)'", message)
    return found[1] if found else ""


def explain(
    exception: str,
    message: str,
    code: str = "",
    makers: Mapping[str, str] | None = None,
    columns: Iterable[str] = (),
) -> str:
    """Help with an exception, or "" if there is none to give."""
    if exception == "NameError" and (name := missing_name(message)):
        return _explain_name(name, makers or {})
    if found := re.search(_UNKNOWN_COLUMN.get(exception, "$^."), message):
        spellings = {column.casefold(): column for column in columns if column != found[1]}
        near = difflib.get_close_matches(found[1].casefold(), spellings, n=1)
        advice = f"Did you mean `{spellings[near[0]]}`?" if near else "`.columns` lists them."
        return f"There is no column `{found[1]}`. Spelling and capital letters count. {advice}"
    for kind, in_message, in_code, advice in _HELP:
        if kind == exception and re.search(in_message, message) and re.search(in_code, code):
            return advice
    return ""


def _explain_name(name: str, makers: Mapping[str, str]) -> str:
    if name in makers:
        return (
            f'`{name}` has no value yet. It comes from the task "{makers[name]}": run that first.'
        )
    if name in ("np", "pd", "plt", "smf", "stats", "check"):
        return f"`{name}` has not been imported yet. Run the first code cell of the lab."
    return (
        f"`{name}` has no value yet. Check its spelling, and that the cell which makes it has "
        "been run and stands above this one. A word meant as text needs quotation marks."
    )
