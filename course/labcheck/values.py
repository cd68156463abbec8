"""The kinds of value that most tasks ask for: numbers, words, tables and fitted models."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np

from .closeness import close, is_rounding
from .judge import Expression, Mistake, Unusable
from .observations import Observation
from .verdicts import Outcome, Verdict

_LONG = 10


def finite_numbers(observation: Observation) -> list[float]:
    if not observation["size"]:
        raise Unusable("This is empty. Look at the step that should have filled it.")
    if None in observation["values"]:
        raise Unusable(
            "This holds NaN (not a number) or infinity. Look for missing values, "
            "a division by zero, or the root of a negative number."
        )
    return list(observation["values"])


def show_numbers(numbers: Sequence[float], size: int) -> str:
    return ", ".join(f"{n:.6g}" for n in numbers) if size <= 4 else f"{size:,} numbers"


@dataclass
class Numbers(Expression):
    """A pair, vector or matrix of numbers, in any container. Whole numbers must be exact."""

    _: KW_ONLY
    rtol: float = 1e-4
    atol: float = 0
    any_order: bool = False
    between: Sequence[float] = ()
    size: int = 0

    reading = "numbers"
    wanted = "made of numbers"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.size = self.size or len(self.right)

    def plain(self, value: Any) -> list[float]:
        array = np.asarray(value).ravel()
        array = array if array.dtype.kind in "iu" else array.astype(float)
        return list((np.sort(array) if self.any_order else array).tolist())

    def answer(self, *observations: Observation) -> list[float]:
        numbers = finite_numbers(observations[0])
        return sorted(numbers) if self.any_order else numbers

    def matches(self, answer: list[float], target: list[float], rtol: float | None) -> bool:
        if rtol is None and all(isinstance(number, int) for number in target):
            return close(answer, target, atol=self.atol)
        rtol = self.rtol if rtol is None else rtol
        # In a long vector, such as residuals, an entry near zero is judged on the others' scale.
        floor = rtol * float(np.abs(target).max()) if len(target) > _LONG else 0
        return close(answer, target, rtol, max(self.atol, floor)) or is_rounding(answer, target)

    def is_exactly(self, answer: list[float], target: list[float]) -> bool:
        return close(answer, target)

    def is_approximate(self, answer: list[float]) -> bool:
        return not close(answer, self.right)

    def passes_for_right(self, value: list[float]) -> bool:
        if any(close(value, accepted) for accepted in (self.right, *(a.value for a in self.also))):
            return True
        return self.matches(value, self.right, None) and is_rounding(value, self.right)

    def objection(self, answer: list[float]) -> str:
        if len(answer) != self.size:
            count = "one number" if len(answer) == 1 else f"{len(answer):,} numbers"
            needed = "one" if self.size == 1 else f"{self.size:,}"
            return f"This holds {count}, and the task asks for {needed}. Print it to see why."
        if self.between and not all(self.between[0] <= n <= self.between[1] for n in answer):
            return "This is too large or too small to be believable. Check the formula and units."
        return ""

    def decide(self, answer: list[float]) -> Verdict:
        verdict = super().decide(answer)
        # A blind check cannot know whether rounding will cost the mark, so it says that it may.
        is_short = all(number == float(f"{number:.2g}") for number in answer)
        if verdict.outcome is Outcome.PLAUSIBLE and is_short and any(n % 1 for n in answer):
            return replace(verdict, message=f"{verdict.message} Do not round it.")
        return verdict

    def diagnose(self, answer: list[float]) -> Mistake | None:
        whole = all(isinstance(number, int) for number in self.right)
        if not whole and is_rounding(answer, self.right, fair=False):
            hint = "This looks rounded too far. Keep the full value, and round only to print it."
            return Mistake("rounded too far", answer, hint)
        return None

    def show(self, answer: list[float]) -> str:
        return show_numbers(answer, len(answer))


@dataclass
class Number(Numbers):
    """One number, bare or in a container."""

    wanted = "a number"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.size != 1:
            raise ValueError(f"{self.label} is given {self.size} right values: use Numbers")


@dataclass
class Word(Expression):
    """A typed word. Case, spaces and punctuation do not count.

    A word that is read off another of the task's numbers follows through with it: `describes` is
    that number's expression, and `bands` gives for each word the largest size that it fits.
    """

    _: KW_ONLY
    choices: Sequence[str] = ()
    describes: str = ""
    bands: Mapping[str, float] = field(default_factory=dict)

    reading = "text"
    wanted = "a word in quotation marks"

    def plain(self, value: str) -> str:
        return str(value)

    def answer(self, *observations: Observation) -> str:
        if not _letters(text := observations[0]["text"]):
            raise Unusable("The text is empty.", Outcome.NOT_ATTEMPTED)
        return str(text)

    def questions(self) -> list[list[str]]:
        return super().questions() + ([["numbers", self.describes]] if self.describes else [])

    def judge(self, observations: list[Observation]) -> list[Verdict]:
        (verdict,) = super().judge(observations)
        if verdict.outcome in (Outcome.WRONG, Outcome.MISTAKE) and self._fits(observations):
            number = f"`{self.describes}`"
            message = f"This is the word for your {number}, so mend that first."
            return [self.verdict(Outcome.WRONG, message, got=verdict.got, rests_on=number)]
        return [verdict]

    def _fits(self, observations: list[Observation]) -> bool:
        match observations:
            case [{"text": word}, {"values": [float(number)]}]:
                fitting = [band for band, limit in self.bands.items() if abs(number) <= limit]
                band = min(fitting, key=self.bands.__getitem__, default=None)
                return band is not None and self.matches(word, band, None)
        return False

    def _chosen(self, answer: str) -> str:
        """The one choice that a phrase such as "a moderate correlation" names."""
        words = re.findall(r"\w+", answer.casefold())
        named = [choice for choice in self.choices if _letters(choice) in words]
        negated = {"not", "no", "non", "t"} & set(words)
        return _letters(named[0] if len(named) == 1 and not negated else answer)

    def matches(self, answer: str, target: str, rtol: float | None) -> bool:
        return _letters(target) in (_letters(answer), self._chosen(answer))

    def objection(self, answer: str) -> str:
        if self.choices and not any(self.matches(answer, word, None) for word in self.choices):
            return "Choose one of " + ", ".join(f'`"{word}"`' for word in self.choices) + "."
        return ""

    def show(self, answer: str) -> str:
        return repr(answer[:40])


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


@dataclass
class Table(Expression):
    """A table, or one row of it. Its columns may be renamed, reordered or added to."""

    reading = "table"
    wanted = "a DataFrame"

    def plain(self, value: Any) -> dict[str, Any]:
        if isinstance(value, dict):
            return value
        from .readers import outline  # Only a key needs pandas here; the grader does not.

        return outline(value.to_frame().T if value.ndim == 1 else value)

    def answer(self, *observations: Observation) -> Observation:
        return observations[0]

    def _lacking(self, answer: Observation, target: dict[str, Any], rtol: float) -> list[str]:
        return [
            name
            for name, sums in target["columns"].items()
            if not any(close(own, sums, rtol) for own in answer["columns"].values())
        ]

    def matches(self, answer: Observation, target: dict[str, Any], rtol: float | None) -> bool:
        return answer["rows"] == target["rows"] and not self._lacking(answer, target, rtol or 1e-6)

    def is_approximate(self, answer: Observation) -> bool:
        return not self.matches(answer, self.right, None)

    def diagnose(self, answer: Observation) -> Mistake | None:
        if answer["rows"] != self.right["rows"]:
            amount = "many" if answer["rows"] > self.right["rows"] else "few"
            return Mistake("", None, f"It has too {amount} rows. {self.hint}".strip())
        column = self._lacking(answer, self.right, 1e-6)[0]
        hint = f"The number of rows is right, but `{column}` is missing or holds other values."
        return Mistake("", None, f"{hint} {self.hint}".strip())

    def show(self, answer: Observation) -> str:
        return "1 row" if answer["rows"] == 1 else f"{answer['rows']:,} rows"


@dataclass
class Model(Expression):
    """A fitted model, read by term name. `slack` widens the tolerance of single terms."""

    _: KW_ONLY
    rtol: float = 1e-4
    slack: Mapping[str, float] = field(default_factory=dict)

    reading = "model"
    wanted = "a model fitted with statsmodels or scikit-learn"

    def plain(self, value: Any) -> dict[str, float]:
        return {str(term): float(coefficient) for term, coefficient in dict(value).items()}

    def answer(self, *observations: Observation) -> dict[str, float]:
        if None in observations[0]["terms"].values():
            raise Unusable("The fit failed: its coefficients are NaN. Look for missing values.")
        return dict(observations[0]["terms"])

    def matches(self, answer: dict[str, float], target: Any, rtol: float | None) -> bool:
        if len(answer) != len(target):
            return False
        # Terms of other names (arrays, renamed columns, transforms) pair up by their size.
        spare = sorted(value for term, value in answer.items() if term not in target)
        unnamed = sorted((term for term in target if term not in answer), key=target.get)
        paired = answer | dict(zip(unnamed, spare, strict=True))
        return close(
            [paired[term] for term in target],
            list(target.values()),
            self.rtol if rtol is None else rtol,
            [self.slack.get(term, 0) for term in target],
        )

    def is_approximate(self, answer: dict[str, float]) -> bool:
        return not close(sorted(answer.values()), sorted(self.right.values()), 1e-6)

    def passes_for_right(self, value: dict[str, float]) -> bool:
        return self.matches(value, self.right, None)

    def diagnose(self, answer: dict[str, float]) -> Mistake | None:
        if self.matches(answer, self.right, 0.01):
            hint = (
                "Very close, but not the best fit. Check that it uses all the right rows, "
                "and leave the library's solver at its default: some others stop early."
            )
            return Mistake("", None, hint)
        if len(answer) == len(self.right):
            return None
        terms = ", ".join(f"`{term}`" for term in list(answer)[:8])
        hint = f"Its terms are {terms}. It needs an intercept and one term for each predictor."
        return Mistake("", None, hint if "Intercept" in self.right else f"Its terms are {terms}.")
