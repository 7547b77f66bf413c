"""Has a model write a new program."""

from ._author import Authored, ask_author, checked_text

__all__ = ["create_workflow"]


def create_workflow(task: str, *, read_files: bool = True) -> Authored:
    """Drafts, repairs, tests and publishes a program for the task, which is not itself run. Raises InvalidWorkflow.

    With `read_files`, the model may read the working folder. The user is asked before anything is published.
    """
    authored: Authored = ask_author("create_workflow", {"task": checked_text("task", task), "readFiles": read_files})
    return authored
