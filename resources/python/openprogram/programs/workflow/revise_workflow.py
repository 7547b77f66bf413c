"""Has a model change a published program."""

from ._author import Authored, ask_author, checked_text

__all__ = ["revise_workflow"]


def revise_workflow(workflow_id: str, request: str, *, read_files: bool = True) -> Authored:
    """As `create_workflow`, from the current revision. Raises InvalidWorkflow if another was published meanwhile."""
    args = {"name": checked_text("workflow_id", workflow_id), "task": checked_text("request", request)}
    authored: Authored = ask_author("revise_workflow", {**args, "readFiles": read_files})
    return authored
