"""The Git repository of the working folder."""

from typing import TypedDict

from ._calls import data_tool, text_tool


class Commit(TypedDict):
    hash: str
    author: str
    #: In ISO 8601.
    date: str
    subject: str
    body: str
    parents: list[str]


class Scope(TypedDict):
    #: Where the working folder lies in the repository, or "" when it is the whole.
    subfolder: str
    #: Whether the clone lacks its older commits. Its oldest ones then have no parents.
    shallow: bool


def git_scope() -> Scope:
    """Tells how much of the repository the other functions see. Raises ToolError."""
    scope: Scope = data_tool("git_scope")
    return scope


def git_log(
    range: str | None = None, from_ref: str | None = None, to_ref: str | None = None, limit: int | None = None
) -> list[Commit]:
    """Lists commits, newest first: a range such as `v1..HEAD`, or those between two refs. Raises ToolError."""
    return list(data_tool("git_log", range=range, from_ref=from_ref, to_ref=to_ref, limit=limit))


def git_status() -> str:
    """Shows the branch and the changed files, in short form."""
    return text_tool("git_status")


def git_diff(base: str | None = None, head: str | None = None, paths: list[str] | None = None) -> str:
    """Shows a diff: by default, of every uncommitted change. `base` may be a range such as `main...HEAD`."""
    return text_tool("git_diff", base=base, head=head, paths=paths)


def git_show(rev: str | None = None, path: str | None = None) -> str:
    """Shows a commit's message and diff."""
    return text_tool("git_show", rev=rev, path=path)
