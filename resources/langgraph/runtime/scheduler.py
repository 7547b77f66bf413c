"""The order of turns where a workflow fans out."""

from collections.abc import Callable
from typing import Any

from .definitions import DUE, END, SCHEDULER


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
