from openprogram import ProgramError
from openprogram.programs.tools.data.csv import Row, scan_rows
from openprogram.programs.tools.data.markdown import code, table

from .columns import read_column
from .doubts import date_doubts, layout_doubts
from .findings import add, count, no_findings, sections
from .header import find_header, is_empty
from .rows import check_names, check_rows


def write_report(path: str, text: str) -> str:
    start, (delimiter, *rivals) = find_header(text)
    header = next((row for row in scan_rows(text, delimiter) if row.line >= start and not is_empty(row)), None)
    if not header:
        raise ProgramError(f"{path} is empty: it has no header row.")
    if header.problem:
        raise ProgramError(f"{path} has no header row that can be read: line {header.line} has broken quoting.")
    names = [name.strip() for name in header.cells]
    findings = no_findings()
    check_names(names, findings)
    total, columns = check_rows(text, delimiter, header, findings)
    blanks = [counts.pop("", 0) for counts in columns]
    readings = [read_column(counts) for counts in columns]
    check_values(text, delimiter, header, readings, findings)

    problems = sum(number for number, _ in findings.values())
    summary = f"{count(total, 'row')}, {count(len(names), 'column')}, {count(problems, 'problem')}."
    overview = [
        [code(name), kind, blank, len(counts)]
        for name, (kind, *_), blank, counts in zip(names, readings, blanks, columns, strict=True)
    ]
    return "\n\n".join(
        [
            f"# Check of {code(path)}",
            summary,
            *layout_doubts(header, delimiter, rivals, [kind for kind, *_ in readings]),
            *date_doubts(names, columns, readings),
            table(["Column", "Type", "Blanks", "Distinct values"], overview),
            *sections(findings),
        ]
    )


def check_values(
    text: str,
    delimiter: str,
    header: Row,
    readings: list[tuple[str, list[str], set[str], set[str]]],
    findings: dict[str, tuple[int, list[str]]],
) -> None:
    """Reads the file again for the lines of the values that stand out, which takes less memory than keeping all."""
    if not any(misfits or odd for _, _, misfits, odd in readings):
        return
    for row in scan_rows(text, delimiter):
        if row.line <= header.line or len(row.cells) != len(readings):
            continue
        for name, cell, (kind, usual, misfits, odd) in zip(header.cells, row.cells, readings, strict=True):
            if (value := cell.strip()) not in misfits and value not in odd:
                continue
            place = f"Line {row.line}: {code(value[:80])} in the {kind} column {code(name.strip())}"
            if value in misfits:
                add(findings, "Values of another type", place)
            else:
                add(
                    findings,
                    "Values written another way",
                    f"{place}, where values look like {code([*usual, '-1.5'][0])}",
                )
