"""The whole run, from its input to its final state."""

import argparse
import json
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

from .definitions import State, Workflow, WorkflowError
from .models import choose_model, get_llm, load_dotenv
from .values import UNREADABLE, checked, fits, parse_json

STEP_LIMIT = 200_000


def read_input(workflow: Workflow) -> dict[str, Any]:
    parser = argparse.ArgumentParser()
    parser.add_argument("-i", "--input", default=os.environ.get("OAF_INPUT_FILE"), help="a JSON file of variables")
    path = parser.parse_args().input
    given = parse_json(Path(path).read_text("utf-8-sig")) if path else {}
    if not isinstance(given, dict):
        raise WorkflowError(f"{path} must hold one JSON object.")
    return workflow.embedded_input | given


def initial_state(workflow: Workflow, given: dict[str, Any]) -> dict[str, Any]:
    values = {name: variable.initial for name, variable in workflow.variables.items()}
    for name, value in given.items():
        variable = workflow.variables.get(name)
        if variable is None:
            raise WorkflowError(f'The input has "{name}", which is no state variable.')
        typed = value if value is None or fits(value, variable.kind) else UNREADABLE
        values[name] = checked(variable, typed, f'The input "{name}"')
    missing = [
        name for name, variable in workflow.variables.items() if variable.required and values[name] in (None, "")
    ]
    if missing:
        raise WorkflowError(f"The input lacks required variables: {', '.join(missing)}.")
    return {workflow.variables[name].key: value for name, value in values.items()}


def invoke(graph: Any, state: State, timeout_seconds: float | None) -> State:
    outcome: Future[State] = Future()

    def work() -> None:
        try:
            outcome.set_result(graph.invoke(state, {"recursion_limit": STEP_LIMIT}) or {})
        except Exception as error:
            outcome.set_exception(error)

    # A daemon thread, so that a request which hangs cannot outlive the time limit.
    threading.Thread(target=work, daemon=True).start()
    if not wait([outcome], timeout_seconds and min(timeout_seconds, threading.TIMEOUT_MAX)).done:
        raise WorkflowError(f"The run took longer than its timeout_seconds of {timeout_seconds}.")
    return outcome.result()


def main(workflow: Workflow, build: Callable[[], Any]) -> None:
    try:
        state = initial_state(workflow, read_input(workflow))
        load_dotenv()
        for name, agent in workflow.agents.items():
            get_llm(*choose_model(name, agent), agent.temperature)
            if agent.tools:
                print(f"[WARNING] {name} runs without its tools: {', '.join(agent.tools)}.", file=sys.stderr)
        final = invoke(build(), state, workflow.timeout_seconds)
    except ModuleNotFoundError as error:
        package = str(error.name).split(".")[0].replace("_", "-")
        sys.exit(f"[ERROR] {error}. Install it with: {sys.executable} -m pip install {package}")
    except (WorkflowError, OSError, UnicodeError) as error:
        sys.exit(f"[ERROR] {error}")
    result = {name: final.get(variable.key) for name, variable in workflow.variables.items()}
    sys.stdout.buffer.write(f"{json.dumps(result, ensure_ascii=False, indent=2)}\n".encode(errors="backslashreplace"))
