from openprogram.programs.tools.data.json import loads

from .steps.actions import perform


def author_agent(task: str) -> object:
    return perform(**loads(task))
