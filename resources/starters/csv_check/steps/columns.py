from openprogram.programs.tools.data.regex import fullmatch, search

from .dates import date_spellings
from .numbers import number_spellings


def read_value(value: str) -> tuple[str, tuple[str, ...]]:
    """A value's type, and the ways of writing that type which fit it."""
    if fullmatch(r"[+-]?[0-9]+", value):
        return "integer", ("1.5", "1,5")
    if not search(r"[0-9]", value):
        return "boolean" if value.lower() in ("true", "false", "yes", "no") else "text", ("",)
    if spellings := date_spellings(value):
        return "date", spellings
    numeric = number_spellings(value)
    return ("text", ("",)) if numeric is None else ("number", numeric)


def read_column(counts: dict[str, int]) -> tuple[str, list[str], set[str], set[str]]:
    """Given how often each value occurs: the type that most have, the spellings that fit the most of those,
    the values of another type, and those that are spelled otherwise."""
    groups: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for value in counts:
        groups.setdefault(read_value(value), []).append(value)
    sizes = {reading: sum(counts[value] for value in values) for reading, values in groups.items()}
    kind, accepted = usual_type(sizes)
    if not accepted:
        return kind, [], set(), set()
    usual = usual_spellings({reading: size for reading, size in sizes.items() if reading[0] in accepted})
    misfits: set[str] = set()
    odd: set[str] = set()
    for (found, spellings), values in groups.items():
        if found not in accepted:
            misfits.update(values)
        elif not usual or usual[0] not in spellings:
            odd.update(values)
    return kind, usual, misfits, odd


def usual_type(sizes: dict[tuple[str, tuple[str, ...]], int]) -> tuple[str, set[str]]:
    """With the types of value that belong in such a column. Text takes any, so it has none."""
    has_fractions = any(found == "number" for found, _ in sizes)
    for name, accepted in [
        ("number" if has_fractions else "integer", {"integer", "number"}),
        ("date", {"date"}),
        ("boolean", {"boolean"}),
    ]:
        if 2 * sum(size for (found, _), size in sizes.items() if found in accepted) > sum(sizes.values()):
            return name, accepted
    return "text" if sizes else "empty", set()


def usual_spellings(sizes: dict[tuple[str, tuple[str, ...]], int]) -> list[str]:
    fits: dict[str, int] = {}
    for (_, spellings), size in sizes.items():
        for spelling in spellings:
            fits[spelling] = fits.get(spelling, 0) + size
    return [spelling for spelling, size in fits.items() if size == max(fits.values())]
