"""Whether a value stands in a student's code as a typed number."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable
from enum import Enum, auto

from course.code_cells import parse
from course.labcheck.closeness import close, is_rounding

_NUMBER_IN_TEXT = re.compile(r"\d*[.,]?\d+(?:[eE][-+]?\d{1,3})?")
_OPERATORS: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


class Typed(Enum):
    NO = auto()
    WORKED_OUT = auto()
    """Arithmetic on typed numbers, such as `837 / 42`. That may be honest work."""
    LITERALLY = auto()


class Literals:
    """The sizes of the numbers in some cells. Signs are left out, and so are comments."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._written: set[float] = set()
        self._worked_out: set[float] = set()
        for source in sources:
            known: dict[ast.AST, float] = {}
            for node in reversed(list(ast.walk(parse(source)))):  # children before their parents
                try:
                    self._read(node, known)
                except (ArithmeticError, ValueError):
                    continue

    def _read(self, node: ast.AST, known: dict[ast.AST, float]) -> None:
        match node:
            case ast.Constant(value=int(number) | float(number)):
                known[node] = float(number)
                self._written.add(known[node])
            case ast.Constant(value=str(text)):
                self._read_text(text)
            case ast.Constant(value=bytes(data)):
                self._read_text(data.decode("latin-1"))
            case ast.UnaryOp(op=sign, operand=operand) if operand in known:
                known[node] = -known[operand] if isinstance(sign, ast.USub) else known[operand]
            case ast.BinOp(left=left, op=op, right=right) if (
                left in known and right in known and type(op) in _OPERATORS
            ):
                known[node] = _OPERATORS[type(op)](known[left], known[right])
                self._worked_out.add(abs(known[node]))
            case ast.Call(args=[top, bottom]) if top in known and bottom in known:
                self._worked_out.add(abs(known[top] / known[bottom]))  # Fraction(711, 14)

    def _read_text(self, text: str) -> None:
        for number in _NUMBER_IN_TEXT.findall(text):
            self._written.update(float(part) for part in number.split(",") if part)
            self._written.add(float(number.replace(",", ".")))
        if re.fullmatch(r"\s*-?0x[\da-f.]+p[-+]?\d+\s*", text, re.IGNORECASE):
            self._written.add(abs(float.fromhex(text)))

    def typed(self, numbers: list[float]) -> Typed:
        if not numbers:
            return Typed.NO
        if all(self._is_written(abs(number)) for number in numbers):
            return Typed.LITERALLY
        if all(self._is_written(abs(n)) or _among(abs(n), self._worked_out) for n in numbers):
            return Typed.WORKED_OUT
        return Typed.NO

    def _is_written(self, size: float) -> bool:
        """Also with the decimal point elsewhere, as in `507857 / 10000` or `30.52 / 100`."""
        digits = _digits(size)
        return _among(size, self._written) or (
            len(digits) >= 3 and any(_digits(literal) == digits for literal in self._written)
        )


def _digits(size: float) -> str:
    return f"{size:.11e}".split("e")[0].replace(".", "").rstrip("0")


def _among(size: float, literals: set[float]) -> bool:
    near = (literal for literal in literals if abs(literal - size) <= 0.05 * size)
    return any(close(size, literal, 1e-6) or is_rounding(size, literal) for literal in near)
