"""Gets a task done by whichever program fits."""

from typing import Any

from ._author import ask_author, checked_text

__all__ = ["auto_workflow"]


def auto_workflow(task: str) -> dict[str, Any]:
    """Reuses a program or creates one, and runs it as a child. Raises HostError if that run fails.

    Returns `action`, `workflow_id`, `workflow_revision`, `run_id` and `result`. No model can be offered it.
    """
    return dict(ask_author("auto_workflow", {"task": checked_text("task", task)}))


vars(auto_workflow)["options"] = {"users_only": True}
