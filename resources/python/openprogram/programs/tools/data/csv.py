"""CSV text. Read the file with `read_text` from openprogram.programs.tools.files.read."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import NamedTuple

__all__ = ["Row", "read_records", "read_rows", "scan_rows", "write_rows"]

# The default would refuse a long cell of a file that is within the limit on a call's result.
csv.field_size_limit(16 * 1024 * 1024)


class Row(NamedTuple):
    #: Where the row starts, counted from 1.
    line: int
    cells: list[str]
    #: Why the row could not be read. It then has no cells.
    problem: str | None = None


def scan_rows(text: str, delimiter: str = ",") -> Iterator[Row]:
    """Every row but the blank lines. A row with broken quoting is reported, and reading goes on after it."""
    reader = csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), delimiter=delimiter, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            if cells := next(reader):
                yield Row(line, cells)
        except StopIteration:
            return
        except csv.Error as error:
            yield Row(line, [], str(error))


def read_rows(text: str, delimiter: str = ",") -> list[list[str]]:
    """Raises ValueError on broken quoting."""
    return [row.cells for row in readable_rows(text, delimiter)]


def read_records(text: str, delimiter: str = ",") -> list[dict[str, str]]:
    """A dict for each row after the header. Raises ValueError where that would lose a cell or lack one."""
    header, *rows = list(readable_rows(text, delimiter)) or [Row(1, [])]
    if len(set(header.cells)) < len(header.cells):
        raise ValueError(f"Line {header.line} names a column twice.")
    for row in rows:
        if len(row.cells) != len(header.cells):
            raise ValueError(f"Line {row.line} has {len(row.cells)} cells, but the header has {len(header.cells)}.")
    return [dict(zip(header.cells, row.cells, strict=True)) for row in rows]


def write_rows(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(rows)
    return output.getvalue()


def readable_rows(text: str, delimiter: str) -> Iterator[Row]:
    for row in scan_rows(text, delimiter):
        if row.problem:
            raise ValueError(f"Line {row.line} is not valid CSV: {row.problem}.")
        yield row
