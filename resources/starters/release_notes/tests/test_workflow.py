from openprogram import ProgramError
from openprogram.agentic_programming.testing import raises
from openprogram.programs.tools.data.dates import parse_datetime
from workflows.release_notes import release_notes


def commit(subject, **fields):
    defaults = {"hash": "abc1234def", "author": "Ada", "date": "2026-03-10T12:00:00Z", "body": "", "parents": ["p"]}
    return {**defaults, "subject": subject, **fields}


def with_history(monkeypatch, *commits, subfolder="", shallow=False):
    ranges = []

    def git_log(range=None, limit=None):
        ranges.append(range)
        return list(commits[:limit])

    monkeypatch.setattr("workflows.release_notes.steps.history.git_log", git_log)
    scope = {"subfolder": subfolder, "shallow": shallow}
    monkeypatch.setattr("workflows.release_notes.steps.history.git_scope", lambda: scope)
    monkeypatch.setattr("workflows.release_notes.steps.history.now", lambda: parse_datetime("2026-03-12"))
    return ranges


def test_commits_are_grouped_and_merges_left_out(monkeypatch):
    with_history(
        monkeypatch,
        commit("Merge branch 'x'", parents=["a", "b"]),
        commit("parser: keep <b> as text"),
        commit("Fix the crash", author="Bo"),
        commit("feat(cli): add --json"),
        commit("chore: drop Node 18", body="BREAKING CHANGE: it is gone"),
    )
    assert release_notes("v1..v2").split("\n\n") == [
        "# Release notes",
        "4 commits in v1..v2, by Ada, Bo.",
        *["## Breaking changes", "- drop Node 18 (`abc1234`)"],
        *["## Features", "- **cli:** add --json (`abc1234`)"],
        *["## Fixes", "- Fix the crash (`abc1234`)"],
        *["## Other changes", r"- parser: keep \<b\> as text (`abc1234`)"],
    ]


def test_ways_to_name_a_range(monkeypatch):
    ranges = with_history(monkeypatch)
    for task in ["v1..v2", "v1 v2", "from v1 to v2", " since v1 ", ""]:
        assert "There are no commits" in release_notes(task)
    assert ranges == ["v1..v2", "v1..v2", "v1..v2", "v1..HEAD", None]


def test_a_period_keeps_only_recent_commits(monkeypatch):
    with_history(monkeypatch, commit("Recent"), commit("Ancient", date="2026-03-01T00:00:00+09:00"))
    for task in ["last 7 days", "last week", "The past  week"]:
        assert "1 commit in the last 7 days" in release_notes(task)
    assert "2 commits in the last 14 days" in release_notes("last 2 weeks")


def test_a_part_of_the_history_is_not_called_the_whole(monkeypatch):
    with_history(monkeypatch, commit("New"), commit("Cut", parents=[], date="2026-01-01"), shallow=True)
    assert "whole" not in release_notes()
    assert "> This is a shallow clone" in release_notes()
    assert "shallow" not in release_notes("last week")
    with_history(monkeypatch, commit("New"), subfolder="app")
    assert "whole" not in release_notes()
    assert "> Only commits that touch `app`" in release_notes("v1")


def test_a_long_history_says_that_it_was_cut(monkeypatch):
    with_history(monkeypatch, *[commit("Work")] * 2001)
    assert "the latest 2000 commits of the whole history" in release_notes()


def test_prose_is_refused_before_git_is_asked(monkeypatch):
    ranges = with_history(monkeypatch)
    with raises(ProgramError, match="names no commits"):
        release_notes("write me some notes please")
    assert ranges == []
