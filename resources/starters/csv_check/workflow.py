from openprogram import Agent, ProgramError
from openprogram.programs.tools.files.read import read_text

from .steps.report import write_report


class CsvCheck(Agent):
    method_options = {
        "run": {
            "label": "Check the file",
            "input": {"task": {"description": "CSV file", "placeholder": "data/orders.csv", "multiline": False}},
        },
    }

    def run(self, task: str) -> str:
        """The path of a file in the working folder. It needs a header row."""
        path = task.strip()
        if not path:
            raise ProgramError("Give the path of a CSV file.")
        return write_report(path, read_text(path))


csv_check = CsvCheck().run
