from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar, overload

from . import host
from .channel import Channel
from .coroutines import finish
from .errors import CancelledError
from .strands import refuse_other_threads

Item = TypeVar("Item")
Result = TypeVar("Result")


@overload
def parallel_map(
    function: Callable[[Item], Awaitable[Result]], items: Iterable[Item], limit: int = 8
) -> list[Result]: ...
@overload
def parallel_map(function: Callable[[Item], Result], items: Iterable[Item], limit: int = 8) -> list[Result]: ...
def parallel_map(function: Callable[[Item], Any], items: Iterable[Item], limit: int = 8) -> list[Any]:
    """Calls `function` with each item, up to `limit` at a time, and gives the results in the order of the items.

    What overlaps is the waiting: while one item waits for a model, a tool or a person, the next one runs.
    After an item has failed no other begins. Those under way finish, and the earliest item's error is raised.
    """
    refuse_other_threads()
    if not callable(function):
        raise TypeError(f"parallel_map takes a function and then the items, not {type(function).__name__} first.")
    if isinstance(limit, bool) or not isinstance(limit, int) or limit < 1:
        raise ValueError(f"The limit of parallel_map is a whole number, 1 or more, not {limit!r}.")
    listed = list(items)
    results: list[Any] = [None] * len(listed)
    errors: dict[int, BaseException] = {}
    context = copy_context()

    def compute(index: int) -> None:
        results[index] = finish(function(listed[index]))

    def tasks() -> Iterator[Callable[[], None]]:
        for index in range(len(listed)):
            if not errors:
                yield partial(context.copy().run, compute, index)

    if listed and isinstance(host.current, Channel):
        host.current.overlap(getattr(function, "__name__", ""), tasks(), min(limit, len(listed)), errors)
    else:
        one_by_one(tasks(), errors)
    if not errors:
        return results
    first = min(errors, key=lambda index: (not isinstance(errors[index], CancelledError), index))
    errors[first].add_note(f"In parallel_map, for item {first + 1} of {len(listed)}.")
    raise errors[first]


def one_by_one(tasks: Iterator[Callable[[], None]], errors: dict[int, BaseException]) -> None:
    """Outside a run, as in tests, no call waits for anything."""
    for index, task in enumerate(tasks):
        try:
            task()
        except Exception as error:
            errors[index] = error
