from openprogram.programs.tools.data.regex import fullmatch


def number_spellings(value: str) -> tuple[str, ...] | None:
    """The ways of writing numbers that fit the value, or None when it is no number. `1,234` fits two."""
    unit = r"[$€£¥₹%]|USD|EUR|GBP|CHF"
    parts = fullmatch(rf"([(+−-]?)({unit})?\s?([+−-]?)([0-9.,][0-9.,'’\seE+-]*?)\s?({unit})?([)-]?)", value)
    if not parts or (parts[1] == "(") != (parts[6] == ")") or (parts[1] and parts[3]):
        return None
    marks = [mark for mark in ".," if has_decimal_mark(parts[4], mark)]
    if not marks:
        return None
    # A minus in brackets, at the end or in a typographer's form is one that an import misses.
    if parts[6] or "−" in value:
        return ()
    return tuple(f"{parts[2] or ''}1{mark}5{parts[5] or ''}" for mark in marks)


def has_decimal_mark(digits: str, mark: str) -> bool:
    """Thousands are set apart by commas, points, apostrophes or spaces, as the country has it."""
    gap = rf"(?![{mark}])[.,'’\s]"
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}({gap})([0-9]{{2,3}}\2)*[0-9]{{3}}"
    return bool(fullmatch(rf"({whole}|(?=\.[0-9]))([{mark}][0-9]*)?([eE][+-]?[0-9]+)?", digits))
