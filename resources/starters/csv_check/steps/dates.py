from openprogram.programs.tools.data.dates import parse_datetime
from openprogram.programs.tools.data.regex import IGNORECASE, fullmatch, sub


def date_spellings(value: str) -> tuple[str, ...]:
    """The ways of writing dates in which the value is a real one. `01/02/2026` has two, and other text has none."""
    if fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}.*", value) and is_iso(value):
        return ("YYYY-MM-DD",)
    clock = r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?( ?[AaPp][Mm])?"
    readings = readings_of(sub(rf"(T|,? ){clock}( ?(Z|UTC|GMT|[+-][\d:]+))?$", "", value))
    return tuple(
        spelling
        for spelling, (year, month, day) in readings.items()
        if is_iso(f"{year if len(year) == 4 else f'20{year}'}-{month:0>2}-{day:0>2}")
    )


def readings_of(text: str) -> dict[str, tuple[str, str, str]]:
    """By spelling, the year, month and day that it would give."""
    if parts := fullmatch(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)", text):
        return {parts[2].join(["YYYY", "MM", "DD"]): (parts[1], parts[3], parts[4])}
    if parts := fullmatch(r"(\d{4})年(\d\d?)月(\d\d?)日", text):
        return {"YYYY年MM月DD日": (parts[1], parts[2], parts[3])}
    # With points and a short year only 17.02.26 counts, since 1.2.26 is more often a version.
    if parts := fullmatch(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})", text) or fullmatch(r"(\d\d)\.(\d\d)\.(\d\d)", text):
        return {"DD.MM.YYYY": (parts[3], parts[2], parts[1])}
    if parts := fullmatch(r"(\d\d?)([-/])(\d\d?)\2(\d{4}|\d\d)", text):
        first, mark, second, year = parts.groups()
        return {f"DD{mark}MM{mark}YYYY": (year, second, first), f"MM{mark}DD{mark}YYYY": (year, first, second)}
    weekday, day, month = r"(?:[^\W\d]+\.?, )?", r"(\d\d?)(?:st|nd|rd|th|\.)?", r"([^\W\d]{3,})\.?"
    if parts := fullmatch(rf"{weekday}{day}[ -]{month},?[ -](\d{{4}}|\d\d)", text, IGNORECASE):
        return {"DD Month YYYY": (parts[3], month_number(parts[2]), parts[1])}
    if parts := fullmatch(rf"{weekday}{month} {day},? (\d{{4}})", text, IGNORECASE):
        return {"Month DD, YYYY": (parts[3], month_number(parts[1]), parts[2])}
    return {}


def month_number(word: str) -> str:
    """Of a month's English, German, French or Spanish name, or the start of one. Any other word is month 0."""
    months = [
        *["january januar janvier enero", "february februar février febrero", "march märz mrz mars marzo"],
        *["april avril abril", "may mai mayo", "june juni juin junio", "july juli juillet julio", "august août agosto"],
        *["september septembre septiembre", "october oktober octobre octubre", "november novembre noviembre"],
        "december dezember décembre diciembre",
    ]
    start = f" {word.lower()}"
    return next((str(number) for number, names in enumerate(months, 1) if start in f" {names}"), "0")


def is_iso(text: str) -> bool:
    try:
        parse_datetime(text)
    except ValueError:
        return False
    return True
