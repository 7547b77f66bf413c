"""Usage: on_langgraph.py FOLDER COUNT"""

import os
import sys
from typing import TypedDict

from appending import append, report
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph


class State(TypedDict):
    path: str
    left: int


def step(state: State) -> dict[str, int]:
    append(state["path"])
    return {"left": state["left"] - 1}


def main(folder: str, count: int) -> None:
    builder = StateGraph(State).add_node("step", step).add_edge(START, "step")
    builder.add_conditional_edges("step", lambda state: "step" if state["left"] else END)
    with SqliteSaver.from_conn_string(os.path.join(folder, "checkpoints.db")) as saver:
        graph = builder.compile(checkpointer=saver)

        def run(path: str, steps: int) -> None:
            config = {"configurable": {"thread_id": path}, "recursion_limit": steps + 1}
            graph.invoke({"path": path, "left": steps}, config, durability="sync")

        report(run, folder, count)


main(sys.argv[1], int(sys.argv[2]))
