from openprogram.programs.tools.data.csv import Row, scan_rows


def find_header(text: str) -> tuple[int, str]:
    """The header's line and delimiter. Of the delimiters that fit the earliest line, the one with the most columns."""
    found = [(row, delimiter) for delimiter in ",;\t|" if (row := first_with_columns(text, delimiter))]
    header, delimiter = min(found, key=lambda pair: (pair[0].line, -len(pair[0].cells)), default=(Row(1, []), ","))
    return header.line, delimiter


def first_with_columns(text: str, delimiter: str) -> Row | None:
    """Passes over titles, which fill only their first cell, unless most rows look like that."""
    sample = [row for _, row in zip(range(20), scan_rows(text, delimiter), strict=False) if not is_empty(row)]
    split = [row for row in sample if any(cell.strip() for cell in row.cells[1:])]
    return split[0] if split and (split[0] is sample[0] or len(split) * 2 > len(sample)) else None


def is_empty(row: Row) -> bool:
    return not row.problem and not any(cell.strip() for cell in row.cells)
