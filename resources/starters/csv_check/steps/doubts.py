"""What the file leaves open. None of it is a problem, but an import may decide it otherwise."""

from openprogram.programs.tools.data.csv import Row
from openprogram.programs.tools.data.markdown import code
from openprogram.programs.tools.data.regex import fullmatch

from .header import delimiters, types_in


def layout_doubts(header: Row, delimiter: str, rivals: list[str], kinds: list[str]) -> list[str]:
    doubts = []
    if rivals:
        chosen, other = delimiters()[delimiter], delimiters()[rivals[0]]
        doubts.append(
            f"The cells were split at {chosen}. The {other} would make a table too, so tell your import which."
        )
    if "text" not in types_in(header) and set(kinds) - {"text", "empty"}:
        doubts.append(f"Line {header.line} was taken as the header, though it looks like data.")
    return doubts


def date_doubts(
    names: list[str], columns: list[dict[str, int]], readings: list[tuple[str, list[str], set[str], set[str]]]
) -> list[str]:
    doubts = []
    for name, counts, (kind, usual, _, odd) in zip(names, columns, readings, strict=True):
        if kind == "date" and len(usual) > 1 and not odd:
            either = f"{code(usual[0])} or {code(usual[1])}"
            doubts.append(f"The dates in {code(name)} could be {either}, so tell your import which.")
        # A spreadsheet counts days from 1900, and these are the years 2017 to 2031.
        if len(counts) > 1 and all(fullmatch(r"4[3-7][0-9]{3}", value) for value in counts):
            doubts.append(f"The integers in {code(name)} could be dates that a spreadsheet saved as numbers.")
    return doubts
