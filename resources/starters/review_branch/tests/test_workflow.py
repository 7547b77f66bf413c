from openprogram import ProgramError
from openprogram.agentic_programming.testing import raises
from workflows.review_branch import review_branch


def sample_diff():
    return (
        "diff --git a/my app.py b/my app.py\n--- a/my app.py\t\n+++ b/my app.py\t\n"
        "@@ -10,2 +10,3 @@\n def mean(xs):\n-    check(xs)\n+    total = sum(xs)\n+    return total / len(xs)\n"
    )


def with_review(monkeypatch, diff, *findings, subfolder=""):
    prompts = []

    def llm(prompt, **options):
        prompts.append(prompt)
        usual = {"file": "my app.py", "line": 1, "severity": "low", "problem": "It fails."}
        return {"findings": [{**usual, **finding} for finding in findings]}

    monkeypatch.setattr("workflows.review_branch.workflow.git_diff", lambda span: diff)
    monkeypatch.setattr("workflows.review_branch.workflow.git_scope", lambda: {"subfolder": subfolder})
    monkeypatch.setattr("workflows.review_branch.steps.review.llm", llm)
    return prompts


def test_findings_get_their_true_line_and_the_worst_come_first(monkeypatch):
    with_review(monkeypatch, sample_diff(), {"quote": "- check(xs)"}, {"quote": "total /  len(xs)", "severity": "high"})
    headings = [line for line in review_branch().splitlines() if line.startswith("#")]
    assert headings == ["# Review of `main...HEAD`", "## High: `my app.py:12`", "## Low: `my app.py:11`"]


def test_findings_that_the_diff_does_not_bear_out_are_dropped(monkeypatch):
    invented = [{"quote": "eval(xs)"}, {"quote": "def mean"}, {"quote": " "}, {"quote": "sum(xs)", "file": "other.py"}]
    with_review(monkeypatch, sample_diff(), *invented)
    assert review_branch().endswith("Findings: 0. Dropped for quoting no changed line: 4.")


def test_a_long_diff_is_sent_whole_in_parts_up_to_a_limit(monkeypatch):
    prompts = with_review(monkeypatch, sample_diff() + "+more\n" * 5_000)
    review_branch()
    assert len(prompts) == 2
    assert all("File: my app.py" in prompt for prompt in prompts)
    assert "".join(prompts).count("+more") == 5_000
    with_review(monkeypatch, sample_diff() + "+more\n" * 60_000)
    with raises(ProgramError, match="shorter range"):
        review_branch()


def test_no_model_is_asked_without_a_diff(monkeypatch):
    prompts = with_review(monkeypatch, "")
    assert review_branch("a..b").endswith("No text has changed.")
    assert prompts == []
    with_review(monkeypatch, "Error: There is no such ref.")
    with raises(ProgramError, match="no such ref"):
        review_branch("nowhere")


def test_a_subfolder_is_not_passed_off_as_the_branch(monkeypatch):
    with_review(monkeypatch, "", subfolder="app")
    assert "> Only changes in `app`" in review_branch()
