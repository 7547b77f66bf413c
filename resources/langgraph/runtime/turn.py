"""One agent's turn."""

import re
import sys
from typing import Any

from .definitions import TURNS, Agent, State, Workflow, WorkflowError
from .models import choose_model, get_llm
from .values import as_text, checked, convert, parse_json, unfence

LABELLED_LINE = re.compile(r"""(?:[-*]\s*)?["']?([A-Za-z_][A-Za-z0-9_-]*)["']?\s*[:=](.+)""")
# A block at the start, closed or not; or one that a chat template opened, whose closing tag ends a sentence or a line.
REASONING = re.compile(
    r"<(think|thinking)>(?:.*?</\1>|(?! [a-z]).*)|(?:(?!<think|```).)*?[.!?\n]</think>(?![`'\"])", re.DOTALL
)
# Where each provider says why a reply ended, and its word for the output limit.
CUT_OFF = [("finish_reason", "length"), ("finish_reason", "MAX_TOKENS"), ("stop_reason", "max_tokens")]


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


def answer_in(name: str, reply: Any) -> str:
    """A reply without its reasoning. Part of an answer is never taken for the whole."""
    if any(reply.response_metadata.get(key) == reason for key, reason in CUT_OFF):
        raise WorkflowError(f"The reply of {name} was cut off at the model's output limit.")
    text = reply_text(reply.content)
    reasoning = REASONING.match(text)
    if not reasoning:
        return text
    if reasoning.end() == len(text):
        raise WorkflowError(f"The reply of {name} holds only reasoning, and no answer.")
    return text[reasoning.end() :].strip()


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
    for output, given in read_reply(agent.outputs, answer_in(name, reply)).items():
        variable = workflow.variables[output]
        subject = f'{name} gave {given!r:.120} for "{output}", which'
        updates[variable.key] = checked(variable, convert(given, variable.kind), subject)
    print(f"[{name}] done", file=sys.stderr)
    return updates
