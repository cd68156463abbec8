"""A bootstrap is judged by its draws, so that any seed, or none, earns the marks.

Tolerances are multiples of the standard error, and so hold on any data.
"""

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np

from .closeness import close
from .judge import Expression, Mistake, Unusable
from .observations import Observation
from .values import finite_numbers, show_numbers

_SIGMAS = 5
"""How far chance may take a right answer: less than once in a million runs."""
_BIAS = 0.03
"""Room for the gap between a formula's centre or spread and the bootstrap's own."""
_END_SHIFT = 0.35
_WIDTH_CHANGE = 0.08
"""Basic and BCa intervals move the ends but keep the width. A 90% interval is 16% narrower."""


def percentiles(low: float, high: float) -> dict[str, list[float]]:
    """As a mistake's value: the interval between these percentiles of the student's own draws."""
    return {"percentiles": [low, high]}


@dataclass
class Draws(Expression):
    """`count` bootstrap estimates, whose right value is (their centre, their spread)."""

    _: KW_ONLY
    count: int

    reading = "numbers"
    wanted = "a list or array of numbers"

    def plain(self, value: Any) -> list[float]:
        centre, spread = value
        return [float(centre), float(spread)]

    def answer(self, *observations: Observation) -> list[float]:
        return finite_numbers(observations[0])

    def computed_numbers(self, observations: list[Observation]) -> list[float]:
        return []

    def _is_near(self, found: list[float], target: list[float], count: int, rtol: float) -> bool:
        scale = max(self.right[1], 0 if math.isnan(target[1]) else target[1])
        allowed = [
            scale * max(rtol, _SIGMAS / math.sqrt(count) + _BIAS),
            scale * max(rtol, _SIGMAS / math.sqrt(2 * count) + _BIAS / 2),
        ]
        # NaN in a mistake's value means "any", and compares as not too far.
        return not (np.abs(np.subtract(found, target)) > allowed).any()

    def are_distributed_as(self, draws: list[float], target: list[float], rtol: float = 0) -> bool:
        found = [float(np.mean(draws)), float(np.std(draws))]
        return len(draws) >= self.count / 10 and self._is_near(found, target, len(draws), rtol)

    def matches(self, answer: list[float], target: list[float], rtol: float | None) -> bool:
        return len(answer) == self.count and self.are_distributed_as(answer, target, rtol or 0)

    def passes_for_right(self, value: list[float]) -> bool:
        return self._is_near(value, self.right, self.count, 0)

    def objection(self, answer: list[float]) -> str:
        if len(answer) != self.count:
            return f"The task asks for {self.count:,} values, one for each resample."
        return ""

    def show(self, answer: list[float]) -> str:
        return show_numbers(answer, len(answer))


@dataclass
class Interval(Expression):
    """A pair of percentiles of the student's own draws, which must themselves be right."""

    right: Any = field(default_factory=lambda: percentiles(2.5, 97.5))
    _: KW_ONLY
    draws: Draws

    reading = "numbers"
    wanted = "a pair of numbers"

    def plain(self, value: Any) -> Any:
        return value if isinstance(value, dict) else [float(end) for end in value]

    def questions(self) -> list[list[str]]:
        return super().questions() + self.draws.questions()

    def without_answer(self) -> Self:
        blind = super().without_answer()
        blind.draws = self.draws.without_answer()
        return blind

    def public(self, blind: bool) -> Self | None:
        return super().public(blind or self.draws.blind)

    def answer(self, *observations: Observation) -> tuple[list[float], list[float]]:
        ends, draws = observations
        if ends["size"] != 2:
            raise Unusable("An interval is two numbers: its lower end, then its upper end.")
        if draws["found"] != "numbers":
            raise Unusable(
                f"Keep the estimates in `{self.draws.expression}`: it is judged by them."
            )
        return finite_numbers(ends), finite_numbers(draws)

    def _ends(self, draws: list[float], target: Any) -> Any:
        return np.percentile(draws, target["percentiles"]) if isinstance(target, dict) else target

    def is_exactly(self, answer: tuple[list[float], list[float]], target: Any) -> bool:
        ends, draws = answer
        return ends[0] < ends[1] - 1e-9 and close(ends, self._ends(draws, target))

    def _is_near(self, answer: tuple[list[float], list[float]], target: Any) -> bool:
        (low, high), draws = answer
        wanted_low, wanted_high = self._ends(draws, target)
        spread = self.draws.right[1]
        return close([low, high], [wanted_low, wanted_high], atol=_END_SHIFT * spread) and close(
            high - low, wanted_high - wanted_low, _WIDTH_CHANGE
        )

    def matches(self, answer: Any, target: Any, rtol: float | None) -> bool:
        if isinstance(target, dict) and not self._sound(answer[1]):
            return False
        return self._is_near(answer, target)

    def _sound(self, draws: list[float]) -> bool:
        return self.draws.are_distributed_as(draws, self.draws.right)

    def objection(self, answer: tuple[list[float], list[float]]) -> str:
        low, high = answer[0]
        return "The lower end comes first." if low > high else ""

    def diagnose(self, answer: tuple[list[float], list[float]]) -> Mistake | None:
        if self._sound(answer[1]):
            return None
        return Mistake("", None, f"This rests on `{self.draws.expression}`, so mend that first.")

    def show(self, answer: tuple[list[float], list[float]]) -> str:
        return show_numbers(answer[0], 2)
