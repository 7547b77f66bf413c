from openprogram import ProgramError
from openprogram.agentic_programming import ToolError
from openprogram.programs.tools.data.dates import now, parse_datetime, timedelta
from openprogram.programs.tools.data.markdown import code
from openprogram.programs.tools.data.regex import IGNORECASE, fullmatch
from openprogram.programs.tools.git import Commit, git_log, git_scope


def select_commits(task: str) -> tuple[str, list[Commit], list[str]]:
    """The commits that a task asks for, between a few words that say which they are and what may be missing."""
    seen = git_scope()
    is_whole = not seen["shallow"] and not seen["subfolder"]
    scope, commits = commits_for(task.strip(), "the whole history" if is_whole else "the history that is visible here")
    gaps = []
    if seen["subfolder"]:
        gaps.append(f"Only commits that touch {code(seen['subfolder'])}, the working folder, are covered.")
    if seen["shallow"] and any(not commit["parents"] for commit in commits):
        gaps.append("This is a shallow clone, so older commits are missing. `git fetch --unshallow` gets them.")
    return scope, commits, gaps


def commits_for(request: str, everything: str) -> tuple[str, list[Commit]]:
    if not request:
        return latest(everything)
    if period := period_in(request):
        return latest(*period)
    forms = 'Give a range such as v1.0..HEAD, or a period such as "last 7 days".'
    refs = fullmatch(r"(?:from |since )?([^\s:-][^\s:]*)(?:\s+(?:to )?([^\s:]+))?", request, IGNORECASE)
    if not refs:
        raise ProgramError(f'"{request}" names no commits. {forms}')
    span = refs[1] if ".." in refs[1] and not refs[2] else f"{refs[1]}..{refs[2] or 'HEAD'}"
    try:
        return span, git_log(span)
    except ToolError as error:
        raise ToolError(f"{error} {forms}", error.code) from None


def period_in(request: str) -> tuple[str, int] | None:
    """Its name, and how many days it reaches back from now."""
    pattern = r"(?:(?:in|from|since) )?(?:the )?(?:last|past) (?:(\d{1,4}) )?(day|week|month|year)s?"
    period = fullmatch(pattern, " ".join(request.split()), IGNORECASE)
    if not period:
        return None
    days = min(int(period[1] or 1) * {"day": 1, "week": 7, "month": 30, "year": 365}[period[2].lower()], 36_500)
    return f"the last {days} {'day' if days == 1 else 'days'}", days


def latest(scope: str, days: int | None = None, limit: int = 2000) -> tuple[str, list[Commit]]:
    commits = git_log(limit=limit + 1)
    is_cut = len(commits) > limit
    if days is not None:
        start = now() - timedelta(days=days)
        is_cut = is_cut and parse_datetime(commits[-1]["date"]) >= start
        commits = [commit for commit in commits if parse_datetime(commit["date"]) >= start]
    return (f"the latest {limit} commits of {scope}" if is_cut else scope), commits[:limit]
