from openprogram.programs.tools.data.dates import now, parse_datetime, timedelta
from openprogram.programs.tools.data.regex import IGNORECASE, fullmatch
from openprogram.programs.tools.git import Commit, git_log


def select_commits(task: str) -> tuple[str, list[Commit]]:
    """The commits that a task asks for, and a few words that say which they are."""
    request = task.strip()
    if not request:
        return latest("the whole history")
    if period := fullmatch(r"last (\d{1,4}) days?", request, IGNORECASE):
        return latest(request, days=int(period[1]))
    refs = fullmatch(r"(?:from |since )?(\S+)(?:\s+(?:to )?(\S+))?", request, IGNORECASE)
    if not refs:
        raise ValueError(f'"{request}" names no commits. Give a range such as v1.0..HEAD, or "last 7 days".')
    span = refs[1] if ".." in refs[1] and not refs[2] else f"{refs[1]}..{refs[2] or 'HEAD'}"
    return span, git_log(span)


def latest(scope: str, days: int | None = None, limit: int = 2000) -> tuple[str, list[Commit]]:
    commits = git_log(limit=limit + 1)
    is_cut = len(commits) > limit
    if days is not None:
        start = now() - timedelta(days=days)
        is_cut = is_cut and parse_datetime(commits[-1]["date"]) >= start
        commits = [commit for commit in commits if parse_datetime(commit["date"]) >= start]
    return (f"the latest {limit} commits of {scope}" if is_cut else scope), commits[:limit]
