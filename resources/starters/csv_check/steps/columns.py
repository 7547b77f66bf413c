from openprogram.programs.tools.data.dates import parse_datetime
from openprogram.programs.tools.data.regex import fullmatch


def type_of(value: str) -> str:
    if fullmatch(r"[+-]?[0-9]+", value):
        return "integer"
    if value.isascii() and fullmatch(r"[+-]?(\d+([.,]\d*)?|\.\d+)([eE][+-]?\d+)?", value):
        return "number"
    # Thousands are set apart by commas, points, apostrophes or spaces, as the country has it.
    if fullmatch(r"[+-]?[0-9]{1,3}([,.'\s])[0-9]{3}(\1[0-9]{3})*((?!\1)[.,][0-9]+)?", value):
        return "number"
    if value.lower() in ("true", "false", "yes", "no"):
        return "boolean"
    return "date" if is_date(value) else "text"


def is_date(value: str) -> bool:
    if not fullmatch(r"\d{4}-\d\d-\d\d.*", value):
        return False
    try:
        parse_datetime(value)
    except ValueError:
        return False
    return True


def column_type(values: dict[int, str]) -> tuple[str, dict[int, str]]:
    """Given a column's values by line, the type that most of them have, and the values that lack it."""
    types = {line: type_of(value) for line, value in values.items()}
    for name, accepted in [
        ("number" if "number" in types.values() else "integer", {"integer", "number"}),
        ("date", {"date"}),
        ("boolean", {"boolean"}),
    ]:
        misfits = {line: values[line] for line, found in types.items() if found not in accepted}
        if len(misfits) * 2 < len(values):
            return name, misfits
    return "text" if values else "empty", {}
