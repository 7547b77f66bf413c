from workflows.live_check import live_check


def test_a_wrong_answer_does_not_pass(monkeypatch):
    monkeypatch.setattr("workflows.live_check.steps.checks.llm", lambda *args, **kwargs: "Red")
    assert live_check("image") == {"passed": False, "answer": "Red"}
