"""Continues an earlier run."""

from typing import Any

from ._author import ask_author, checked_text

__all__ = ["resume_workflow"]


def resume_workflow(run_id: str) -> dict[str, Any]:
    """Drives the run until it ends or needs someone, and reports on it. A run that has ended repeats nothing."""
    return dict(ask_author("resume_workflow", {"id": checked_text("run_id", run_id)}))
