"""Reading, checking, combining and comparing values."""

import json
import math
import operator
import re
import sys
from collections.abc import Callable
from typing import Any

from .definitions import Variable, WorkflowError

KINDS: dict[str, type] = {"string": str, "bool": bool, "list": list, "map": dict}
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
DECIMAL = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
UNREADABLE = object()


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def refuse_constant(word: str) -> None:
    raise ValueError(f"{word} is not JSON")


def finite(written: str) -> float:
    if math.isinf(value := float(written)):
        raise ValueError(f"{written} is beyond the range of numbers")
    return value


def read_number(written: str) -> Any:
    """An integer exactly, and anything with a point or an exponent as the nearest float."""
    try:
        return int(written) if written.lstrip("+-").isdigit() else finite(written)
    except ValueError:
        return UNREADABLE


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, parse_float=finite, parse_constant=refuse_constant)
    except (ValueError, RecursionError):
        return UNREADABLE


def unfence(text: str) -> str:
    if not text.strip().startswith("```"):
        return text.strip()
    lines = text.strip().split("\n")[1:]
    return "\n".join(lines[:-1] if lines and lines[-1].startswith("```") else lines).strip()


def fits(value: Any, kind: str) -> bool:
    if kind in KINDS:
        return isinstance(value, KINDS[kind])
    if kind == "int" and type(value) is int:
        return True
    is_number = type(value) in (int, float) and abs(value) <= sys.float_info.max
    return is_number and (kind == "float" or value == int(value))


def convert(value: Any, kind: str) -> Any:
    if value is None:
        return None
    if kind == "string":
        return as_text(value)
    if isinstance(value, str):
        text = unfence(value)
        spelling = text.lower() if text.lower() in ("true", "false") else text
        value = read_number(text) if DECIMAL.fullmatch(text) else parse_json(spelling)
    if kind == "bool" and value in (0, 1):
        return bool(value)
    if not fits(value, kind):
        return UNREADABLE
    return int(value) if kind == "int" else value


def checked(variable: Variable, value: Any, subject: str) -> Any:
    if value is UNREADABLE:
        raise WorkflowError(f"{subject} cannot be read as {variable.kind}.")
    is_number = type(value) in (int, float)
    if is_number and value < variable.minimum:
        raise WorkflowError(f"{subject} is below its @min of {variable.minimum}.")
    if is_number and value > variable.maximum:
        raise WorkflowError(f"{subject} is above its @max of {variable.maximum}.")
    return value


def combine(old: Any, new: Any) -> Any:
    """The reducer: numbers sum, strings and lists concatenate, and maps merge."""
    if old is None or new is None:
        return old if new is None else new
    return old | new if isinstance(new, dict | bool) else old + new


def compare(left: Any, *rest: Any) -> Any:
    """Applies operators and operands from the left, where Python's own comparisons would chain."""
    for symbol, right in zip(rest[::2], rest[1::2], strict=True):
        try:
            left = COMPARISONS[symbol](left, right)
        except TypeError:
            raise WorkflowError(f"A condition cannot order {left!r:.120} against {right!r:.120}.") from None
    return left
