"""What a workflow is made of."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

State = Mapping[str, Any]

END = "__end__"
# A name in a workflow never holds a dot, so these cannot clash with one.
TURNS, DUE, SCHEDULER = "oaf.turns", "oaf.due", "oaf.scheduler"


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
