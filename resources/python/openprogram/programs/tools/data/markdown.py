"""Puts text from files, commits and models into a Markdown result, where it stays text."""

import re
from collections.abc import Iterable

__all__ = ["code", "escape", "table"]

# An underscore inside a word means nothing, and the marks of a block matter only at its start.
MARKUP = re.compile(r"[\\`*\[\]<>~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#+-]")
LIST_NUMBER = re.compile(r"^(\d+)([.)] )")


def escape(text: str) -> str:
    """One line that shows as it is written."""
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def code(text: str) -> str:
    """One line of inline code."""
    line = " ".join(text.splitlines())
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    padding = " " if "`" in line or not line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    """Cells are Markdown, so pass text through `escape` or `code` first."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |" for cells in lines)
