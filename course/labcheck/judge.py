"""The order in which any answer is judged. Each kind of value says only what "equal" means."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Protocol, Self

from .errorhelp import explain
from .observations import Observation
from .verdicts import Outcome, Verdict

BLIND = "This has the right form. Its value is checked only when you hand in."
_UNKNOWN = "Not right yet. Compare your code with the task, one step at a time."


@dataclass(frozen=True)
class Mistake:
    """A slip that we expect: the value that it gives, and a hint at its cause."""

    name: str
    value: Any
    hint: str
    rtol: float | None = None
    carried: bool = False
    """Right reasoning gives this value after an earlier task's mistake of the same name."""


@dataclass(frozen=True)
class Alternative:
    """Another value that earns the marks, with a note for the student."""

    value: Any
    note: str = ""
    rtol: float | None = None


class Unusable(Exception):
    """The answer is not the sort of thing that was asked for."""

    def __init__(self, message: str, outcome: Outcome = Outcome.WRONG) -> None:
        super().__init__(message)
        self.outcome = outcome


class Value(Protocol):
    """One line of a mark scheme."""

    def questions(self) -> list[list[str]]:
        """What to ask the probe: [reading, expression] pairs."""

    def judge(self, observations: list[Observation]) -> list[Verdict]:
        """The verdicts on the probe's answers."""

    def criteria(self) -> Sequence["Criterion"]:
        """What each of those verdicts is about."""

    def public(self, blind: bool) -> "Value | None":
        """As much of it as the self-check may hold."""

    def computed_numbers(self, observations: list[Observation]) -> list[float]:
        """The numbers of an accepted answer that should not have been typed in."""


@dataclass(kw_only=True)
class Criterion(ABC):
    """Something with a right value and a share of its task's marks."""

    right: Any
    label: str = ""
    share: float = 1
    mistakes: Sequence[Mistake] = ()
    also: Sequence[Alternative] = ()
    hint: str = ""
    blind: bool = False

    def __post_init__(self) -> None:
        if self.right is None and not self.blind:
            raise ValueError(f"the right value of {self.label} is None")
        if self.right is not None:
            self.right = self.plain(self.right)
            if not _is_finite(self.right):
                raise ValueError(f"the right value of {self.label} is empty, NaN or infinite")
        self.mistakes = [replace(slip, value=self.plain(slip.value)) for slip in self.mistakes]
        self.also = [replace(other, value=self.plain(other.value)) for other in self.also]

    @abstractmethod
    def plain(self, value: Any) -> Any:
        """A value from the key as JSON. Doing it twice changes nothing."""

    @abstractmethod
    def matches(self, answer: Any, target: Any, rtol: float | None) -> bool:
        """Whether a fair marker would call `answer` the same as `target`."""

    def is_exactly(self, answer: Any, target: Any) -> bool:
        return False

    def is_approximate(self, answer: Any) -> bool:
        return False

    def objection(self, answer: Any) -> str:
        """What is wrong with an answer's form, as far as can be told without the right value."""
        return ""

    def diagnose(self, answer: Any) -> Mistake | None:
        """A slip that can happen to any value of this kind. It may be nameless."""
        return None

    def show(self, answer: Any) -> str:
        return ""

    def passes_for_right(self, value: Any) -> bool:
        return bool(value == self.right)

    def confusable_mistakes(self) -> list[Mistake]:
        """The named mistakes that cannot be told from the right answer."""
        return [slip for slip in self.mistakes if self.passes_for_right(slip.value)]

    def without_answer(self) -> Self:
        return replace(self, right=None, mistakes=(), also=(), hint="", blind=True)

    def verdict(self, outcome: Outcome, message: str, **details: Any) -> Verdict:
        return Verdict(self.label, outcome, message, self.share, **details)

    def decide(self, answer: Any) -> Verdict:
        return replace(self._decide(answer), got=self.show(answer))

    def _decide(self, answer: Any) -> Verdict:
        if self.right is None:
            objection = self.objection(answer)
            return self.verdict(
                *(Outcome.WRONG, objection) if objection else (Outcome.PLAUSIBLE, BLIND)
            )
        # Exact slips come first: some are closer to the right value than a fair rounding is.
        for slip in self.mistakes:
            if self.is_exactly(answer, slip.value) and not self.passes_for_right(slip.value):
                return self._slipped(slip)
        right_ones = [Alternative(self.right), *self.also]
        for accepted in sorted(right_ones, key=lambda one: not self.is_exactly(answer, one.value)):
            if self.matches(answer, accepted.value, accepted.rtol):
                message = f"Right. {accepted.note}".strip()
                return self.verdict(
                    Outcome.CORRECT, message, approximate=self.is_approximate(answer)
                )
        for slip in self.mistakes:
            if self.matches(answer, slip.value, slip.rtol):
                return self._slipped(slip)
        if common := self.diagnose(answer):
            return self._slipped(common)
        return self.verdict(Outcome.WRONG, self.objection(answer) or self.hint or _UNKNOWN)

    def _slipped(self, slip: Mistake) -> Verdict:
        outcome = Outcome.MISTAKE if slip.name else Outcome.WRONG
        return self.verdict(outcome, slip.hint, mistake=slip.name, carried=slip.carried)


@dataclass
class _Evaluated:
    # A base class of its own makes this the first argument, ahead of `right`.
    expression: str


@dataclass
class Expression(Criterion, _Evaluated):
    """A value that is read by evaluating an expression in the learner's namespace."""

    right: Any
    _: KW_ONLY
    typed: bool = False
    """The task expects a typed answer, so a literal is no paste."""
    unseen: bool = False
    """Left out of the self-check, like a function's call on inputs that the student never sees."""

    reading: ClassVar[str]
    wanted: ClassVar[str]

    def __post_init__(self) -> None:
        compile(self.expression, "the expression", "eval")
        self.label = self.label or (
            "Your code on new input" if self.unseen else f"`{self.expression}`"
        )
        super().__post_init__()

    @abstractmethod
    def answer(self, *observations: Observation) -> Any:
        """The part of the probe's findings that is compared."""

    def questions(self) -> list[list[str]]:
        return [[self.reading, self.expression]]

    def criteria(self) -> list[Criterion]:
        return [self]

    def public(self, blind: bool) -> Self | None:
        if self.unseen:
            return None
        return self.without_answer() if blind or self.blind else self

    def computed_numbers(self, observations: list[Observation]) -> list[float]:
        return [] if self.typed else observations[0].get("values", [])

    def judge(self, observations: list[Observation]) -> list[Verdict]:
        found = observations[0]
        # A student's function could hand its unseen inputs back, as its result or in an error.
        if self.unseen and found["found"] == "error":
            found = found | {"message": "..."}
        try:
            if found["found"] != self.reading:
                raise _not_what_was_asked(found, self.wanted, self.hint)
            verdict = self.decide(self.answer(*observations))
        except Unusable as problem:
            verdict = self.verdict(problem.outcome, str(problem))
        return [replace(verdict, got="") if self.unseen else verdict]


def _not_what_was_asked(observation: Observation, wanted: str, hint: str) -> Unusable:
    match observation["found"]:
        case "missing" if observation["alike"]:
            name, alike = observation["name"], observation["alike"]
            return Unusable(f"You have `{alike}`, and the task asks for `{name}`. Capitals matter.")
        case "missing":
            message = f"Your code has not made `{observation['name']}`."
            return Unusable(message, Outcome.NOT_ATTEMPTED)
        case "nothing":
            message = (
                "There is no result, only `None`. A function needs a `return`, "
                "and `print(...)` shows a value without giving it back."
            )
            return Unusable(message, Outcome.NOT_ATTEMPTED)
        case "error":
            name, words = observation["name"], observation["message"]
            advice = explain(name, words) or hint
            return Unusable(f"Using it raised `{name}: {words}`. {advice}".strip())
        case "silence":
            return Unusable(f"Using it gave no result. {observation['message']}")
        case "text":
            return Unusable(f"This is text, and should be {wanted}. Look for quotation marks.")
        case "truth":
            return Unusable(f"This is True or False, and should be {wanted}. Look for `==`.")
        case "function":
            return Unusable("This is a function that has not been called. Add `()` to call it.")
        case "summary":
            return Unusable(
                "This is the printed summary. Keep the model itself under this name, "
                "and call `.summary()` on a line of its own."
            )
        case "unfitted":
            return Unusable("This model has not been fitted yet. Call its `fit` method.")
    sort = observation.get("type", observation["found"])
    return Unusable(f"This is of type `{sort}`, and should be {wanted}.")


def _is_finite(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_finite, value.values()))
    if isinstance(value, list):
        return bool(value) and all(map(_is_finite, value))
    return not isinstance(value, float) or math.isfinite(value)
