"""A file may have millions of problems, so all are counted and only the first of each kind are kept."""


def no_findings() -> dict[str, tuple[int, list[str]]]:
    kinds = ["Header", "Not part of the table", "Malformed rows", "Duplicate rows"]
    return {kind: (0, []) for kind in [*kinds, "Values of another type", "Values written another way"]}


def add(findings: dict[str, tuple[int, list[str]]], kind: str, problem: str, shown: int = 25) -> None:
    number, first = findings[kind]
    findings[kind] = number + 1, [*first, problem] if number < shown else first


def sections(findings: dict[str, tuple[int, list[str]]]) -> list[str]:
    return [f"## {kind}\n\n{bullets(number, first)}" for kind, (number, first) in findings.items() if number]


def bullets(number: int, first: list[str]) -> str:
    rest = [f"and {number - len(first)} more"] if number > len(first) else []
    return "\n".join(f"- {line}" for line in [*first, *rest])


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
