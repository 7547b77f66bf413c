"""An OpenAgentFlow workflow on LangGraph, exported by Repertoire.

Needs Python 3.10 or later, langgraph, and the LangChain package of each provider that it uses.
Usage: python <this file> [--input FILE]. The workflow itself follows the helpers.
"""

import argparse
import functools
import importlib
import json
import math
import operator
import os
import re
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

State = Mapping[str, Any]

END = "__end__"
# A name in a workflow never holds a dot, so these cannot clash with one.
TURNS, DUE, SCHEDULER = "oaf.turns", "oaf.due", "oaf.scheduler"
STEP_LIMIT = 200_000

# By provider, in the order in which keys are tried: key, model names, package, class.
PROVIDERS = {
    "gemini": ("GOOGLE_API_KEY", "(gemini|gemma)-", "langchain_google_genai", "ChatGoogleGenerativeAI"),
    "openai": ("OPENAI_API_KEY", "gpt-|o1|o3", "langchain_openai", "ChatOpenAI"),
    "anthropic": ("ANTHROPIC_API_KEY", "claude-", "langchain_anthropic", "ChatAnthropic"),
}
KEYS = [key for key, *_ in PROVIDERS.values()]
# All that a project's .env may set: anything more could send the user's keys elsewhere.
PROJECT_SETTINGS = {*KEYS, "OAF_DEFAULT_MODEL", "OAF_OVERRIDE_MODEL"}

KINDS: dict[str, type] = {"string": str, "bool": bool, "list": list, "map": dict}
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
DECIMAL = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
LABELLED_LINE = re.compile(r"""(?:[-*]\s*)?["']?([A-Za-z_][A-Za-z0-9_-]*)["']?\s*[:=](.+)""")
UNREADABLE = object()


class WorkflowError(Exception):
    """A foreseen failure, shown without a traceback."""


@dataclass(frozen=True)
class Variable:
    key: str
    """Its name in LangGraph's state, which differs only where LangGraph reserves the name."""
    kind: str
    initial: Any
    required: bool = False
    minimum: float = -math.inf
    maximum: float = math.inf


@dataclass(frozen=True)
class Agent:
    system: str
    model: str | None
    provider: str | None
    temperature: float
    inputs: list[str]
    outputs: list[str]
    tools: list[str]


@dataclass(frozen=True)
class Workflow:
    name: str
    variables: dict[str, Variable]
    agents: dict[str, Agent]
    embedded_input: dict[str, Any]
    max_iterations: int | None
    timeout_seconds: float | None


# Environment and models


def is_real_key(key: str) -> bool:
    return not re.search(r"^$|^your[_-]|[_-]here|^(todo|placeholder)$", key.strip(), re.IGNORECASE)


def is_set(name: str) -> bool:
    value = os.environ.get(name)
    return value is not None and (name not in KEYS or is_real_key(value))


def dotenv_value(written: str) -> str:
    if quoted := re.match(r"""(["'])(.*?)\1(?:$|(?<!\\")\s+#)""", written):
        return quoted[2].replace("\\n", "\n").replace('\\"', '"') if quoted[1] == '"' else quoted[2]
    return written.split(" #")[0].strip()


def load_dotenv() -> None:
    if os.environ.get("OAF_IGNORE_DOTENV"):
        return
    own = Path.home() / ".oaf" / ".env"
    for path in filter(Path.is_file, [Path(__file__).with_name(".env"), Path(".env"), own]):
        lines = (line.strip().partition("=") for line in path.read_text("utf-8-sig").split("\n"))
        settings = {name.strip(): value for name, equals, value in lines if equals and name and name[0] != "#"}
        for name, value in settings.items():
            if (path is own or name in PROJECT_SETTINGS) and not is_set(name):
                os.environ[name] = dotenv_value(value.strip())


def choose_model(name: str, agent: Agent) -> tuple[str, str]:
    override = os.environ.get("OAF_OVERRIDE_MODEL", "").strip()
    model = override or agent.model or os.environ.get("OAF_DEFAULT_MODEL", "").strip()
    if not model:
        raise WorkflowError(f"{name} has no model. Give it one, or set OAF_DEFAULT_MODEL.")
    candidates = [] if override or not agent.provider else [agent.provider]
    candidates += [provider for provider, (_, prefix, *_) in PROVIDERS.items() if re.match(prefix, model)]
    candidates += [provider for provider, (key, *_) in PROVIDERS.items() if is_set(key)]
    if not candidates:
        raise WorkflowError(f"No API key is set. Set one of {', '.join(KEYS)}.")
    key = PROVIDERS[candidates[0]][0]
    if not is_set(key):
        raise WorkflowError(f"{name} uses {model}, which needs {key}. Set it.")
    return candidates[0], model


@functools.cache
def get_llm(provider: str, model: str, temperature: float) -> Any:
    _, _, package, class_name = PROVIDERS[provider]
    return getattr(importlib.import_module(package), class_name)(model=model, temperature=temperature)


# Values


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def refuse_constant(word: str) -> None:
    raise ValueError(f"{word} is not JSON")


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=refuse_constant)
    except (ValueError, RecursionError):
        return UNREADABLE


def unfence(text: str) -> str:
    if not text.strip().startswith("```"):
        return text.strip()
    lines = text.strip().split("\n")[1:]
    return "\n".join(lines[:-1] if lines and lines[-1].startswith("```") else lines).strip()


def fits(value: Any, kind: str) -> bool:
    if kind in KINDS:
        return isinstance(value, KINDS[kind])
    is_number = type(value) in (int, float) and abs(value) <= sys.float_info.max
    return is_number and (kind == "float" or value == int(value))


def convert(value: Any, kind: str) -> Any:
    if value is None:
        return None
    if kind == "string":
        return as_text(value)
    if isinstance(value, str):
        text = unfence(value)
        spelling = text.lower() if text.lower() in ("true", "false") else text
        value = float(text) if DECIMAL.fullmatch(text) else parse_json(spelling)
    if kind == "bool" and value in (0, 1):
        return bool(value)
    if not fits(value, kind):
        return UNREADABLE
    return int(value) if kind == "int" else value


def checked(variable: Variable, value: Any, subject: str) -> Any:
    if value is UNREADABLE:
        raise WorkflowError(f"{subject} cannot be read as {variable.kind}.")
    if fits(value, "float") and value < variable.minimum:
        raise WorkflowError(f"{subject} is below its @min of {variable.minimum}.")
    if fits(value, "float") and value > variable.maximum:
        raise WorkflowError(f"{subject} is above its @max of {variable.maximum}.")
    return value


def combine(old: Any, new: Any) -> Any:
    """The reducer: numbers sum, strings and lists concatenate, and maps merge."""
    if old is None or new is None:
        return old if new is None else new
    return old | new if isinstance(new, dict | bool) else old + new


def compare(left: Any, *rest: Any) -> Any:
    """Applies operators and operands from the left, where Python's own comparisons would chain."""
    for symbol, right in zip(rest[::2], rest[1::2], strict=True):
        try:
            left = COMPARISONS[symbol](left, right)
        except TypeError:
            raise WorkflowError(f"A condition cannot order {left!r:.120} against {right!r:.120}.") from None
    return left


# One agent's turn


def user_message(workflow: Workflow, agent: Agent, state: State) -> str:
    values = {name: state.get(workflow.variables[name].key) for name in agent.inputs or workflow.variables}
    present = {name: value for name, value in values.items() if value is not None}
    if not agent.inputs:
        return as_text(present)
    return "\n".join(f"{name}: {as_text(value)}" for name, value in present.items()) or "There is no input."


def reply_text(content: str | list[Any]) -> str:
    blocks = [content] if isinstance(content, str) else content
    texts = [b if isinstance(b, str) else b["text"] for b in blocks if isinstance(b, str) or b.get("type") == "text"]
    return "\n".join(texts).strip()


def labelled_lines(text: str, names: list[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for line in text.split("\n"):
        if match := LABELLED_LINE.fullmatch(line.strip()):
            value = parse_json(match[2])
            values.setdefault(match[1].lower(), value if isinstance(value, str | None) else match[2].strip())
    return {name: values[name.lower()] for name in names if name.lower() in values}


def read_reply(outputs: list[str], raw: str) -> dict[str, Any]:
    if not outputs:
        return {}
    clean = unfence(raw)
    parsed = parse_json(clean if len(outputs) == 1 else clean[clean.find("{") : clean.rfind("}") + 1])
    found = {name: parsed[name] for name in outputs if isinstance(parsed, dict) and name in parsed}
    if not found and len(outputs) > 1:
        found = labelled_lines(clean, outputs)
    return found or {outputs[0]: raw}


def run_agent(workflow: Workflow, name: str, state: State) -> dict[str, Any]:
    agent = workflow.agents[name]
    updates: dict[str, Any] = {}
    if workflow.max_iterations is not None:
        turn = state.get(TURNS, {}).get(name, 0) + 1
        if turn > workflow.max_iterations:
            raise WorkflowError(f"{name} would run more often than max_iterations ({workflow.max_iterations}) allows.")
        updates[TURNS] = {name: turn}

    llm = get_llm(*choose_model(name, agent), agent.temperature)
    try:
        reply = llm.invoke([("system", agent.system), ("user", user_message(workflow, agent, state))])
    except Exception as error:  # Each provider has errors of its own.
        raise WorkflowError(f"The model request of {name} failed: {error}") from error
    for output, given in read_reply(agent.outputs, reply_text(reply.content)).items():
        variable = workflow.variables[output]
        subject = f'{name} gave {given!r:.120} for "{output}", which'
        updates[variable.key] = checked(variable, convert(given, variable.kind), subject)
    print(f"[{name}] done", file=sys.stderr)
    return updates


def add_scheduler(graph: Any, routes: dict[str, list[str] | Callable[[Any], str]]) -> None:
    """Runs the agents that are due one at a time, in the order of `routes`.

    With plain edges, LangGraph would run a join once for each length of branch that reaches it.
    """
    ranks = {node: rank for rank, node in enumerate(routes)}

    def schedule(state: Any) -> dict[str, list[str]]:
        finished, *waiting = state.get(DUE) or [next(iter(routes))]
        route = routes[finished]
        targets = route if isinstance(route, list) else [route(state)]
        return {DUE: sorted({*waiting, *targets} - {END}, key=ranks.__getitem__)}

    graph.add_node(SCHEDULER, schedule)
    for node in routes:
        graph.add_edge(node, SCHEDULER)
    graph.add_conditional_edges(SCHEDULER, lambda state: next(iter(state[DUE]), END), [*routes, END])


# The whole run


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
