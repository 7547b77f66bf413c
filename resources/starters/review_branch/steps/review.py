from openprogram import ProgramError, llm
from openprogram.programs.tools.data.markdown import code, escape

from .diff import batches, locate


def severities() -> list[str]:
    return ["high", "medium", "low"]


def findings_schema() -> dict[str, object]:
    fields = {
        "file": {"type": "string"},
        "line": {"type": "integer"},
        "quote": {"type": "string", "description": "One added or removed line, copied exactly, without its number."},
        "severity": {"type": "string", "enum": severities()},
        "problem": {"type": "string", "description": "What goes wrong, and when."},
    }
    finding = {"type": "object", "properties": fields, "required": list(fields)}
    return {"type": "object", "properties": {"findings": {"type": "array", "items": finding}}, "required": ["findings"]}


def review(span: str, subfolder: str, files: dict[str, list[tuple[int, str]]], max_requests: int = 20) -> str:
    title = f"# Review of {code(span)}"
    if subfolder:
        title += f"\n\n> Only changes in {code(subfolder)}, the working folder, are covered."
    if not files:
        return f"{title}\n\nNo text has changed."
    parts = batches(files)
    if len(parts) > max_requests:
        raise ProgramError(
            f"The diff needs {len(parts)} requests, over the limit of {max_requests}. Review a shorter range."
        )
    kept = set()
    dropped = 0
    for part in parts:
        reply = llm(f"Review this diff.\n<diff>{part}</diff>", response_format=findings_schema(), timeout_s=300)
        for finding in reply["findings"]:
            place = locate(files.get(finding["file"], []), finding["quote"], finding["line"])
            if place:
                kept.add((severities().index(finding["severity"]), finding["file"], *place, finding["problem"]))
            else:
                dropped += 1
    summary = f"Files reviewed: {len(files)}. Findings: {len(kept)}."
    if dropped:
        summary += f" Dropped for quoting no changed line: {dropped}."
    return "\n\n".join([title, summary, *(describe(*finding) for finding in sorted(kept))])


def describe(rank: int, path: str, number: int, line: str, problem: str) -> str:
    heading = f"## {severities()[rank].capitalize()}: {code(f'{path}:{number}')}"
    return f"{heading}\n\n{code(f'{line[0]} {line[1:].strip()[:200]}')}\n\n{escape(problem)}"
