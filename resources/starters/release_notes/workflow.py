from openprogram import Agent

from .steps.history import select_commits
from .steps.notes import write_notes


class ReleaseNotes(Agent):
    method_options = {
        "run": {
            "label": "Write the notes",
            "input": {"task": {"description": "Commits", "placeholder": "v1.0..HEAD", "multiline": False}},
        },
    }

    def run(self, task: str = "") -> str:
        """A range such as v1.0..v1.1, a ref to start after, or "last 7 days". Leave it empty for the whole history."""
        return write_notes(*select_commits(task))


release_notes = ReleaseNotes().run
