from openprogram.programs.tools.data.csv import Row, scan_rows
from openprogram.programs.tools.data.regex import findall, match

from .columns import read_value


def delimiters() -> dict[str, str]:
    return {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


def find_header(text: str) -> tuple[int, list[str]]:
    """The header's line, and the likeliest delimiter, followed by any that split the header as cleanly."""
    stated = match(r'\ufeff?"?sep=([,;\t|])', text)
    samples = {delimiter: sample_of(text, delimiter) for delimiter in ([stated[1]] if stated else delimiters())}
    tables = {delimiter: table for delimiter, sample in samples.items() if (table := table_in(sample))}
    if not tables:
        return (2, [stated[1]]) if stated else (1, [","])
    against = {delimiter: objections(table, delimiter) for delimiter, table in tables.items()}
    best, *others = sorted(tables, key=lambda delimiter: against[delimiter])
    line = tables[best][0].line
    rivals = [other for other in others if against[other][:2] == against[best][:2] and tables[other][0].line == line]
    return line, [best, *rivals]


def sample_of(text: str, delimiter: str) -> list[Row]:
    return [row for _, row in zip(range(50), scan_rows(text, delimiter), strict=False) if not is_empty(row)]


def table_in(sample: list[Row]) -> list[Row]:
    """The rows from the header on. Titles, which fill only their first cell, are passed over unless most rows do."""
    split = [index for index, row in enumerate(sample) if any(cell.strip() for cell in row.cells[1:])]
    if not split:
        return []
    if split[0] > 0 and (len(split) * 2 <= len(sample) or "text" not in types_in(sample[split[0]])):
        return []
    return sample[next((index for index in split if is_header_under_titles(sample, index)), split[0]) :]


def is_header_under_titles(sample: list[Row], index: int) -> bool:
    """Whether this is a row of names, with only narrow or sparse rows above it and more than text below."""
    above, header, below = sample[:index], sample[index], sample[index + 1 :]
    width = len(header.cells)
    return (
        types_in(header) == ["text"] * width
        and all(len(row.cells) < width or len(types_in(row)) * 2 <= width for row in above)
        and any(kind != "text" for row in below[:1] for kind in types_in(row))
        and is_even(sample[index:])
    )


def objections(table: list[Row], delimiter: str) -> tuple[bool, int, int, int, int]:
    """What speaks against a delimiter, the weightiest first."""
    strays = [sum(count_strays(cell, delimiter) for cell in row.cells) for row in table]
    return not is_even(table), strays[0], -count_fitting(table), sum(strays), table[0].line


def count_strays(cell: str, delimiter: str) -> int:
    """The other delimiters that are left in a cell, unless they are part of a number or, before a space, of prose."""
    marks = findall(r"[,;](?! )|[\t|]", cell)
    return 0 if read_value(cell.strip())[0] == "number" else len(marks) - marks.count(delimiter)


def count_fitting(table: list[Row]) -> int:
    return sum(len(row.cells) == len(table[0].cells) for row in table)


def is_even(table: list[Row]) -> bool:
    return count_fitting(table) * 2 > len(table)


def types_in(row: Row) -> list[str]:
    return [read_value(value)[0] for cell in row.cells if (value := cell.strip())]


def is_empty(row: Row) -> bool:
    return not row.problem and not "".join(row.cells).strip()
