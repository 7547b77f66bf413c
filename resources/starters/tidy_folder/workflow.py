from openprogram import Agent

from .steps.moving import tidy, undo
from .steps.planning import is_undo_list


class TidyFolder(Agent):
    method_options = {
        "run": {
            "label": "Tidy the folder",
            "input": {"task": {"description": "Folder", "placeholder": "Downloads", "multiline": False}},
        },
    }

    def run(self, task: str = "") -> str:
        """A folder inside the working folder, or empty for the working folder itself. An undo list puts files back."""
        path = task.strip() or "."
        return undo(path) if is_undo_list(path) else tidy(path)


tidy_folder = TidyFolder().run
