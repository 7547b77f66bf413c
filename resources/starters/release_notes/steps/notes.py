from openprogram.programs.tools.data.markdown import escape
from openprogram.programs.tools.data.regex import MULTILINE, fullmatch, search
from openprogram.programs.tools.git import Commit


def headings() -> dict[str, str]:
    """In order, each with the Conventional Commits types and the opening verbs that belong under it."""
    return {
        "Breaking changes": "",
        "Features": "feat feature add adds added implement introduce support allow",
        "Fixes": "fix fixes fixed bugfix hotfix correct prevent repair",
        "Performance": "perf speed optimize optimise",
        "Documentation": "docs doc document",
        "Maintenance": "build chore ci deps refactor style test tests bump upgrade",
        "Other changes": "",
    }


def write_notes(scope: str, commits: list[Commit], gaps: list[str]) -> str:
    caveats = [f"> {gap}" for gap in gaps]
    changes = [commit for commit in commits if len(commit["parents"]) < 2]
    if not changes:
        merges = ", apart from merges" if commits else ""
        return "\n\n".join(["# Release notes", f"There are no commits in {escape(scope)}{merges}.", *caveats])
    groups: dict[str, list[str]] = {heading: [] for heading in headings()}
    for commit in changes:
        heading, text = classify(commit)
        groups[heading].append(f"- {text} (`{commit['hash'][:7]}`)")
    authors = escape(", ".join(sorted({commit["author"] for commit in changes})))
    summary = f"{len(changes)} {'commit' if len(changes) == 1 else 'commits'} in {escape(scope)}, by {authors}."
    sections = [f"## {heading}\n\n" + "\n".join(lines) for heading, lines in groups.items() if lines]
    return "\n\n".join(["# Release notes", summary, *caveats, *sections])


def classify(commit: Commit) -> tuple[str, str]:
    subject = commit["subject"]
    prefix = fullmatch(r"(?P<type>\w+)(?:\((?P<scope>[^)]+)\))?(?P<breaking>!)?: +(?P<text>.+)", subject)
    word = (prefix["type"] if prefix else subject.partition(" ")[0]).lower()
    heading = next((heading for heading, words in headings().items() if word in words.split()), None)
    text = escape(subject)
    # An unknown prefix, such as the name of a module, is part of the message.
    if prefix and heading:
        text = (f"**{escape(prefix['scope'])}:** " if prefix["scope"] else "") + escape(prefix["text"])
    if (prefix and prefix["breaking"]) or search(r"^BREAKING[ -]CHANGE:", commit["body"], MULTILINE):
        heading = "Breaking changes"
    return heading or "Other changes", text
