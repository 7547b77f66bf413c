from openprogram.agentic_programming import CancelledError
from openprogram.agentic_programming.testing import raises
from workflows.weekly_report import weekly_report


def with_steps(monkeypatch, notes="## Fixes\n\n- Fix the crash (`abc1234`)", plan=lambda: {"max_rounds": 3}):
    calls = []

    def replace(name, result):
        def fake(text, **options):
            calls.append((name, text, options))
            return result()

        monkeypatch.setattr(f"workflows.weekly_report.steps.draft.{name}", fake)

    replace("release_notes", lambda: notes)
    replace("plan_parameters", plan)
    replace("goal", lambda: "The report.")
    return calls


def test_the_commits_the_request_and_the_plan_reach_a_goal_that_can_only_read(monkeypatch):
    calls = with_steps(monkeypatch)
    assert weekly_report("For sales, Last 14 days") == "The report."
    assert [name for name, _, _ in calls] == ["release_notes", "plan_parameters", "goal"]
    assert calls[0][1] == "last 14 days"
    _, prompt, options = calls[2]
    assert "For sales" in prompt
    assert "Fix the crash" in prompt
    assert options == {"tools": ["git_show"], "max_rounds": 3}


def test_a_quiet_week_asks_no_model(monkeypatch):
    calls = with_steps(monkeypatch, notes="There are no commits.")
    assert "nothing to report" in weekly_report()
    assert calls == [("release_notes", "last 7 days", {})]


def test_the_period_and_what_the_notes_leave_out_reach_the_report(monkeypatch):
    calls = with_steps(monkeypatch, notes="> It is shallow.\n\n- Fix the crash")
    assert weekly_report("What we did in the last 2 weeks") == "The report.\n\n> It is shallow."
    assert calls[0][1] == "last 2 weeks"


def test_a_cancel_while_planning_starts_no_work(monkeypatch):
    def cancel():
        raise CancelledError

    calls = with_steps(monkeypatch, plan=cancel)
    with raises(CancelledError):
        weekly_report()
    assert calls[-1][0] == "plan_parameters"
