"""A scope is one running function: the entry point, a step, an agent's tool, or an item of `parallel_map`."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

#: Each item under way has a thread, and so takes memory.
MOST_ITEMS = 128

#: As the run's surroundings say.
seeds_by_name = False


class Scope:
    """Each counts its own calls and has its own clock, so that skipping one or delaying it changes no other."""

    def __init__(self, name: str = "", parent: "Scope | None" = None, stream: str = "") -> None:
        #: What the keys of its calls start with. shared/formats/code/turns.ts has the rules.
        self.name = name
        self.parent = parent
        #: What its random numbers follow from, beside the run's seed.
        self.stream = stream
        #: Nanoseconds since the epoch.
        self.time: int = parent.time if parent else 0
        #: How many items may be under way within it. It is shared out beforehand, so it is the same on a replay.
        self.room: int = parent.room if parent else MOST_ITEMS
        self._numbers = 0
        self._branches: Counter[str] = Counter()

    def next_key(self) -> str:
        self._numbers += 1
        return f"{self.name}{self._numbers}"

    def branch_for(self, key: str, call: str, subject: object) -> str:
        """What the streams of a call's functions start with. Unlike its key, it stays when a call is put before it."""
        if not seeds_by_name:
            return key
        known = ascii((self.stream, call, subject if isinstance(subject, str) else ""))
        name = hashlib.sha256(known.encode()).hexdigest()
        self._branches[name] += 1
        return f"{name}#{self._branches[name]}"

    def reach(self, time: int) -> None:
        self.time = max(self.time, time)

    def lineage(self) -> Iterator["Scope"]:
        yield self
        if self.parent:
            yield from self.parent.lineage()


running = Scope()
#: Each is told which scope stops running, and which begins to.
on_switch: list[Callable[[Scope, Scope], None]] = []


def switch_to(scope: Scope) -> None:
    global running
    if scope is not running:
        for listener in on_switch:
            listener(running, scope)
        running = scope


@contextmanager
def inside(scope: Scope) -> Iterator[None]:
    switch_to(scope)
    try:
        yield
    finally:
        switch_to(scope.parent or scope)
