from openprogram.programs.tools.data.regex import MULTILINE, match, search, split


def parse_diff(diff: str) -> dict[str, list[tuple[int, str]]]:
    """Each text file's lines with their mark (+, - or a space), numbered as in the new file."""
    files = {}
    for section in split(r"^diff --git ", diff, flags=MULTILINE)[1:]:
        names = search(r'^--- "?(?:a/)?(.*?)"?\t?\n\+\+\+ "?(?:b/)?(.*?)"?\t?$', section, MULTILINE)
        if names:
            files[names[1] if names[2] == "/dev/null" else names[2]] = numbered(section[names.end() :])
    return files


def numbered(hunks: str) -> list[tuple[int, str]]:
    lines = []
    number = 0
    for line in hunks.split("\n"):
        if header := match(r"@@ -\S+ \+(\d+)", line):
            number = max(int(header[1]), 1)
        elif line[:1] in ("+", "-", " "):
            lines.append((number, line.rstrip("\r")))
            number += line[0] != "-"
    return lines


def batches(files: dict[str, list[tuple[int, str]]], size: int = 30_000) -> list[str]:
    """The diff in parts that each fit one request."""
    parts = [""]
    for path, lines in files.items():
        heading = f"\nFile: {path}\n"
        for index, (number, line) in enumerate(lines):
            if len(parts[-1]) > size:
                parts.append("")
            parts[-1] += f"{heading if index == 0 or not parts[-1] else ''}{number} {line[:1000]}\n"
    return parts


def locate(lines: list[tuple[int, str]], quote: str, near: int) -> tuple[int, str] | None:
    """The changed line that holds the quote, and of several, the nearest."""
    wanted = " ".join(quote.strip().lstrip("+-").partition("\n")[0].split())
    found = [(number, line) for number, line in lines if line[0] != " " and wanted in " ".join(line[1:].split())]
    return min(found, key=lambda entry: (abs(entry[0] - near), entry[1][0] == "-")) if wanted and found else None
