from openprogram.programs.tools.data.csv import Row, scan_rows
from openprogram.programs.tools.data.markdown import code
from openprogram.programs.tools.data.regex import IGNORECASE, fullmatch

from .findings import add, count
from .header import is_empty


def check_names(names: list[str], findings: dict[str, tuple[int, list[str]]]) -> None:
    first: dict[str, int] = {}
    for number, name in enumerate(names, 1):
        if not name:
            add(findings, "Header", f"Column {number} has no name")
        elif first.setdefault(name, number) != number:
            add(findings, "Header", f"Column {number} repeats the name {code(name)}")


def check_rows(
    text: str, delimiter: str, header: Row, findings: dict[str, tuple[int, list[str]]]
) -> tuple[int, list[dict[str, int]]]:
    """The number of rows, and for each column how often each value occurs in the whole ones."""
    columns: list[dict[str, int]] = [{} for _ in header.cells]
    originals: dict[str, int] = {}
    total, last = 0, header
    for row in scan_rows(text, delimiter):
        if is_empty(row):
            add(findings, "Not part of the table", f"Line {row.line} has no values")
        elif row.line < header.line:
            add(findings, "Not part of the table", f"Line {row.line} stands above the header")
        elif row.line > header.line:
            total, last = total + 1, row
            if len(row.cells) != len(columns):
                add(findings, "Malformed rows", f"Line {row.line}: {malformation(row, len(columns))}")
                continue
            if (original := originals.setdefault(repr(row.cells), row.line)) != row.line:
                add(findings, "Duplicate rows", f"Line {row.line} repeats line {original}")
            for counts, value in zip(columns, map(str.strip, row.cells), strict=True):
                counts[value] = counts.get(value, 0) + 1
    if total > 1 and is_total(last):
        add(findings, "Not part of the table", f"Line {last.line} looks like a row of totals")
    return total, columns


def malformation(row: Row, width: int) -> str:
    return f"broken quoting ({row.problem})" if row.problem else f"{count(len(row.cells), 'cell')} instead of {width}"


def is_total(row: Row) -> bool:
    label = next((value for cell in row.cells if (value := cell.strip())), "")
    return bool(fullmatch(r"((grand )?totals?|sum|summe|gesamt):?", label, IGNORECASE))
