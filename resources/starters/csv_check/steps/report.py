from openprogram.programs.tools.data.csv import Row, scan_rows
from openprogram.programs.tools.data.markdown import code, table

from .columns import column_type
from .header import find_header, is_empty


def write_report(path: str, text: str) -> str:
    start, delimiter = find_header(text)
    scanned = list(scan_rows(text, delimiter))
    rows = [row for row in scanned if row.line >= start and not is_empty(row)]
    left_out = [row for row in scanned if row.line < start or is_empty(row)]
    if not rows or rows[0].problem:
        raise ValueError(f"{path} has no header row that can be read.")
    header, *rows = rows
    names = [name.strip() for name in header.cells]
    whole = [row for row in rows if len(row.cells) == len(names)]
    columns, misfits = describe_columns(names, whole)
    findings = {
        "Header": header_problems(names),
        "Not part of the table": [
            f"Line {row.line} {'has no values' if is_empty(row) else 'stands above the header'}" for row in left_out
        ],
        "Malformed rows": [malformation(row, len(names)) for row in rows if len(row.cells) != len(names)],
        "Duplicate rows": duplicates(whole),
        "Values of another type": misfits,
    }
    problems = count(sum(map(len, findings.values())), "problem")
    summary = f"{count(len(rows), 'row')}, {count(len(names), 'column')}, {problems}."
    sections = [f"## {title}\n\n{bullets(lines)}" for title, lines in findings.items() if lines]
    return "\n\n".join([f"# Check of {code(path)}", summary, columns, *sections])


def describe_columns(names: list[str], rows: list[Row]) -> tuple[str, list[str]]:
    summaries = []
    misfits = []
    for index, name in enumerate(names):
        values = {row.line: value for row in rows if (value := row.cells[index].strip())}
        kind, odd = column_type(values)
        summaries.append([code(name), kind, len(rows) - len(values), len(set(values.values()))])
        misfits += [f"Line {line}: {code(value[:80])} in the {kind} column {code(name)}" for line, value in odd.items()]
    return table(["Column", "Type", "Blanks", "Distinct values"], summaries), misfits


def header_problems(names: list[str]) -> list[str]:
    first: dict[str, int] = {}
    return [
        f"Column {number} repeats the name {code(name)}" if name else f"Column {number} has no name"
        for number, name in enumerate(names, 1)
        if not name or first.setdefault(name, number) != number
    ]


def malformation(row: Row, width: int) -> str:
    fault = f"broken quoting ({row.problem})" if row.problem else f"{count(len(row.cells), 'cell')} instead of {width}"
    return f"Line {row.line}: {fault}"


def duplicates(rows: list[Row]) -> list[str]:
    first: dict[tuple[str, ...], int] = {}
    originals = {row.line: first.setdefault(tuple(row.cells), row.line) for row in rows}
    return [f"Line {line} repeats line {original}" for line, original in originals.items() if line != original]


def bullets(lines: list[str], shown: int = 25) -> str:
    rest = [f"and {len(lines) - shown} more"] if len(lines) > shown else []
    return "\n".join(f"- {line}" for line in [*lines[:shown], *rest])


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
