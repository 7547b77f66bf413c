from openprogram.programs.tools.data.json import dumps
from workflows.author_agent import author_agent


def test_each_action_reaches_its_function(monkeypatch):
    for action, arguments in {"create": ("it",), "revise": ("old", "it"), "auto": ("it",)}.items():
        with monkeypatch.context() as patch:
            patch.setattr(f"workflows.author_agent.steps.actions.{action}_workflow", lambda *args, **_: args)
            request = {"action": action, "request": "it", "read_files": False, "program": "old"}
            assert author_agent(dumps(request)) == arguments
