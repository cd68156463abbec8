"""A plot is judged by what it shows. Style never counts."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from .clouds import Cloud, dots_of, same_points, shows_cloud
from .judge import Criterion, Mistake
from .observations import Observation, Panel
from .verdicts import Outcome, Verdict

_COVERAGE = 0.8


@dataclass
class Part(Criterion):
    """One thing that a panel should show. Its answer is the panel."""

    right: Any

    noun: ClassVar[str]

    def __post_init__(self) -> None:
        self.label = self.label or self.noun
        super().__post_init__()

    def plain(self, value: Any) -> Any:
        return [np.asarray(values, dtype=float).ravel().tolist() for values in value]


def _strokes(panel: Panel) -> list[dict[str, Any]]:
    """The series that could be a line or curve: joined up, or dots enough to trace one."""
    return [s for s in panel["series"] if (s["joined"] or len(s["x"]) >= 10) and np.ptp(s["x"])]


def _has_stroke(panel: Panel) -> bool:
    return any(series["joined"] for series in _strokes(panel))


def _is_empty(panel: Panel) -> bool:
    return not (panel["series"] or panel["histograms"] or panel["bins"] or panel["violins"])


@dataclass
class Points(Part):
    """Its right value is (x, y)."""

    noun = "the points"

    def plain(self, value: Any) -> Any:
        """[x, y, how often]: in large data, most points repeat."""
        if len(value) == 3:
            return value
        places, counts = np.unique(np.array(super().plain(value)), axis=1, return_counts=True)
        return [*places.tolist(), counts.tolist()]

    def _cloud(self, target: Any) -> Cloud:
        return np.repeat(np.array(target[:2]), target[2], axis=1)

    def matches(self, answer: Panel, target: Any, rtol: float | None) -> bool:
        return shows_cloud(answer, self._cloud(target))

    def show(self, answer: Panel) -> str:
        count = sum(dots.shape[1] for dots in dots_of(answer))
        return f"{count:,} drawn" if count else ""

    def are_swapped(self, panel: Panel) -> bool:
        if self.right is None or self.matches(panel, self.right, None):
            return False
        return shows_cloud(panel, self._cloud(self.right)[::-1])

    def objection(self, answer: Panel) -> str:
        is_drawn = dots_of(answer) or answer["bins"] or len(answer["violins"]) > 2
        return "" if is_drawn else "No points are drawn."

    def diagnose(self, answer: Panel) -> Mistake | None:
        if self.are_swapped(answer):
            hint = "The axes are the wrong way round. The variable that you predict goes upwards."
            return Mistake("swapped axes", None, hint)
        cloud = self._cloud(self.right)
        if any(same_points(np.array([s["x"], s["y"]]), cloud) for s in _strokes(answer)):
            hint = "The data are right, but joined by a line. Draw them as separate points."
            return Mistake("points joined up", None, hint)
        if dots_of(answer) and not self.hint:
            return Mistake("", None, "These are other points. Check what is on each axis.")
        return None


@dataclass
class Line(Part):
    """Its right value is (intercept, slope)."""

    noun = "the line"

    def plain(self, value: Any) -> list[float]:
        intercept, slope = value
        return [float(intercept), float(slope)]

    def _along(self, panel: Panel, target: list[float], rtol: float | None) -> list[float]:
        """For each stroke that follows the line, how much of the data's width it spans."""
        spans = []
        dots = dots_of(panel)
        for stroke in _strokes(panel):
            own = np.array([stroke["x"], stroke["y"]])
            data: Cloud = np.hstack(dots) if dots else own
            ends = np.array([data[0].min(), data[0].max()])
            slope, intercept = np.polyfit(own[0], own[1], 1)
            height = abs(target[1]) * np.ptp(ends) or np.ptp(data[1])
            bend = np.abs(own[1] - intercept - slope * own[0]).max()
            gap = np.abs(intercept - target[0] + (slope - target[1]) * ends).max()
            if bend + gap <= (rtol or 0.015) * height + 1e-6:
                shared = min(own[0].max(), ends[1]) - max(own[0].min(), ends[0])
                spans.append(1 if stroke["endless"] else shared / (np.ptp(ends) or 1))
        return spans

    def matches(self, answer: Panel, target: list[float], rtol: float | None) -> bool:
        return any(span >= _COVERAGE for span in self._along(answer, target, rtol))

    def objection(self, answer: Panel) -> str:
        return "" if _has_stroke(answer) else "No line is drawn on the same axes as the points."

    def diagnose(self, answer: Panel) -> Mistake | None:
        if self._along(answer, self.right, None):
            hint = "The line is right, but too short. Draw it from the smallest x to the largest."
            return Mistake("line too short", None, hint)
        if _has_stroke(answer) and not self.hint:
            return Mistake("", None, "This is another line. Check its intercept and its slope.")
        return None


@dataclass
class Curve(Part):
    """Its right value is (x, y) at enough places, in order of x, to trace it."""

    noun = "the curve"

    def matches(self, answer: Panel, target: Any, rtol: float | None) -> bool:
        x, y = np.array(target)
        for stroke in _strokes(answer):
            own = np.array([stroke["x"], stroke["y"]])
            own_x, own_y = own[:, (own[0] >= x[0]) & (own[0] <= x[-1])]
            if len(np.unique(own_x)) < 5:
                continue
            gap = np.abs(own_y - np.interp(own_x, x, y)).max()
            traced = y[(x >= own[0].min()) & (x <= own[0].max())]
            covers = np.abs(np.diff(traced)).sum() >= _COVERAGE * np.abs(np.diff(y)).sum()
            if covers and gap <= (rtol or 0.025) * np.ptp(y):
                return True
        return False

    def objection(self, answer: Panel) -> str:
        return "" if _has_stroke(answer) else "No curve is drawn on these axes."


@dataclass
class Histogram(Part):
    """Its right value is the sample, or just its (mean, standard deviation). Any bins will do."""

    noun = "the histogram"

    def plain(self, value: Any) -> list[float]:
        mean, sd = value if len(value) == 2 else (np.mean(value), np.std(value))
        return [float(mean), float(sd)]

    def matches(self, answer: Panel, target: list[float], rtol: float | None) -> bool:
        allowed = (rtol or 0.2) * target[1]
        for bars in answer["histograms"]:
            left, width, height = np.nan_to_num(np.array(bars, dtype=float)).T
            if len(bars) < 3 or (height * width).sum() <= 0:
                continue
            middle = left + width / 2
            mean = np.average(middle, weights=height * width)
            sd = np.sqrt(np.average((middle - mean) ** 2, weights=height * width))
            if max(abs(mean - target[0]), abs(sd - target[1])) <= allowed + width.mean() / 4:
                return True
        return False

    def objection(self, answer: Panel) -> str:
        return "" if answer["histograms"] else "No histogram is drawn."


@dataclass
class Labels(Part):
    """Both axes have a label that holds one of their unit words. None listed: any label will do.

    `y=None` asks for no label on that axis.
    """

    right: Any = True
    _: KW_ONLY
    x: Sequence[str] | None = ()
    y: Sequence[str] | None = ()

    noun = "the labels"

    def plain(self, value: Any) -> Any:
        return value

    def without_answer(self) -> Self:
        return self

    def matches(self, answer: Panel, target: Any, rtol: float | None) -> bool:
        return target is True and self.diagnose(answer) is None

    def show(self, answer: Panel) -> str:
        texts = (answer[axis][:50].replace("`", "'") for axis in ("xlabel", "ylabel"))
        return ", ".join(f'"{text}"' for text in texts if text)

    def diagnose(self, answer: Panel) -> Mistake | None:
        for axis, side, units in (("x", "horizontal", self.x), ("y", "vertical", self.y)):
            label = answer[f"{axis}label"]
            if units is None or (label and (not units or _names_unit(label, units))):
                continue
            if f"{axis}label" in answer["overwritten"]:
                hint = (
                    f"`plt.{axis}label = ...` replaces the function with your text. Call it, as "
                    f"`plt.{axis}label(...)`, then restart the kernel to get the function back."
                )
                return Mistake("label assigned, not called", None, hint)
            if answer["labels_went_astray"]:
                hint = "The labels landed on a second, empty figure. Set them before `plt.show()`."
                return Mistake("labels after show", None, hint)
            other = answer["ylabel" if axis == "x" else "xlabel"]
            if label and units and _names_unit(other, units):
                hint = "The two labels have changed places. `xlabel` is the horizontal one."
                return Mistake("labels swapped", None, hint)
            if not label:
                hint = f"The {side} axis has no label. Say what it measures, and in which unit."
                return Mistake("no labels", None, hint)
            hint = (
                f"The {side} axis has a label, but not the unit of its values. Add it in brackets."
            )
            return Mistake("no units", None, hint)
        return None


def _names_unit(label: str, units: Sequence[str]) -> bool:
    label = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label)  # WeightLbs
    # "Length in cm" holds the word "in", but does not mean inches.
    label = re.sub(r"\bin\s+(?=\w)", "", label.casefold())
    return any(
        re.search(rf"(?<![^\W\d_]){re.escape(unit.casefold())}(?![^\W\d_])", label)
        for unit in units
    )


@dataclass
class Plot:
    """One panel, among all that the task drew. The one that shows most of the parts is judged."""

    label: str
    parts: Sequence[Part]

    def questions(self) -> list[list[str]]:
        return [["panels", ""]]

    def criteria(self) -> Sequence[Part]:
        return self.parts

    def computed_numbers(self, observations: list[Observation]) -> list[float]:
        return []

    def public(self, blind: bool) -> Self:
        parts = [part.without_answer() if blind or part.blind else part for part in self.parts]
        return replace(self, parts=parts)

    def _is_shown_in(self, panel: Panel) -> bool:
        subject = self.parts[0]
        return subject.right is not None and subject.matches(panel, subject.right, None)

    def judge(
        self, observations: list[Observation], others: Sequence["Plot"] = ()
    ) -> list[Verdict]:
        """A panel that is one of the task's `others` cannot stand in for this one."""
        found = observations[0]
        if found["found"] != "panels":
            raise ValueError(f"the figures could not be read: {found}")
        habits = {
            "overwritten": found["overwritten"],
            "labels_went_astray": any(
                _is_empty(panel) and (panel["xlabel"] or panel["ylabel"])
                for panel in found["panels"]
            ),
        }
        drawn = [panel | habits for panel in found["panels"] if not _is_empty(panel)]
        if others:
            drawn = list(filter(self._is_shown_in, drawn)) or [
                panel for panel in drawn if not any(other._is_shown_in(panel) for other in others)
            ]
        nothing = "No cell has drawn it."
        best = max(
            (self._judge_panel(panel) for panel in reversed(drawn)),
            key=_likeness,
            default=[part.verdict(Outcome.NOT_ATTEMPTED, nothing) for part in self.parts],
        )
        title = self.label[:1].upper() + self.label[1:]
        return [replace(verdict, label=f"{title}: {verdict.label}") for verdict in best]

    def _judge_panel(self, panel: Panel) -> list[Verdict]:
        # Swapped axes are one slip: labels that suit what was drawn still earn their share.
        swapped = any(isinstance(part, Points) and part.are_swapped(panel) for part in self.parts)
        mirrored = panel | {"xlabel": panel["ylabel"], "ylabel": panel["xlabel"]}
        verdicts = []
        for part in self.parts:
            verdict = part.decide(panel)
            if swapped and isinstance(part, Labels) and part.matches(mirrored, True, None):
                verdict = part.decide(mirrored)
            verdicts.append(verdict)
        return verdicts


def _likeness(verdicts: list[Verdict]) -> tuple[bool, float, int]:
    """The first part says which panel was meant; after that, the more marks the better."""
    good = [verdict.earns or verdict.outcome is Outcome.PLAUSIBLE for verdict in verdicts]
    return (
        good[0] or verdicts[0].outcome is Outcome.MISTAKE,
        sum(verdict.share for verdict, is_good in zip(verdicts, good, strict=True) if is_good),
        sum(good),
    )
