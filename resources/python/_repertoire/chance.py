"""Gives a script random numbers that come from the run's seed, and so are the same on a replay."""

import hashlib
import os
import random
import sys
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from itertools import count
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from . import scopes
from .scopes import Scope

#: They only pass on what their caller asks for.
GO_BETWEENS = {__name__, "random", "secrets", "uuid"}
SEED_BYTES = 32
#: The bit by which RFC 9562 tells a random node from a network address.
MADE_UP_NODE = 1 << 40

seed = ""
#: For each scope, how often each module has drawn.
draws: WeakKeyDictionary[Scope, defaultdict[str, Iterator[int]]] = WeakKeyDictionary()


def derive(length: int, *sources: object) -> bytes:
    return hashlib.shake_256(repr((seed, *sources)).encode()).digest(length)


def urandom(size: int, /, flags: int = 0) -> bytes:
    """Each module has its own stream. A library may draw once, at its first use, which a replay can move."""
    if size < 0:
        raise ValueError("negative argument not allowed")
    frame = sys._getframe()
    while frame.f_globals.get("__name__") in GO_BETWEENS and frame.f_back:
        frame = frame.f_back
    module = frame.f_globals.get("__name__", "")
    scope = scopes.running
    return derive(size, scope.stream, module, next(draws.setdefault(scope, defaultdict(count))[module]))


class SharedGenerator:
    """A module's global generator, given a state for each scope. Seeding it also decides the scopes begun after."""

    def __init__(
        self,
        get: Callable[[], Any],
        put: Callable[[Any], None],
        sow: Callable[[bytes], None],
        draw: Callable[[], float],
    ) -> None:
        self._get, self._put, self._sow, self._draw = get, put, sow, draw
        self._states: WeakKeyDictionary[Scope, object] = WeakKeyDictionary()
        self._seeded: WeakSet[Scope] = WeakSet()
        self._restore(scopes.running)
        scopes.on_switch.append(self._switch)

    def noting(self, seed_with: Callable[..., None]) -> Callable[..., None]:
        """The module's `seed`. A script that chooses its seed relies on the very numbers, in every release."""

        def seed(*args: object, **named: object) -> None:
            seed_with(*args, **named)
            if any(value is not None for value in (*args, *named.values())):
                self._seeded.add(scopes.running)

        return seed

    def _switch(self, old: Scope, new: Scope) -> None:
        self._states[old] = self._get()
        self._restore(new)

    def _restore(self, scope: Scope) -> None:
        if scope in self._states:
            self._put(self._states[scope])
        elif scope.parent:
            self._restore(scope.parent)
            if scope.parent in self._seeded:
                self._seeded.add(scope)
            source = scope.name if scope in self._seeded else scope.stream
            self._sow(hashlib.sha256(repr((self._draw(), source)).encode()).digest())
        else:
            self._sow(derive(SEED_BYTES))


def take_over_numpy(module: ModuleType) -> None:
    get_state = partial(module.get_state, legacy=False)
    seed_with = module.seed
    generator = SharedGenerator(get_state, module.set_state, lambda data: seed_with(list(data)), module.random)
    vars(module)["seed"] = generator.noting(seed_with)


def take_over_uuid() -> None:
    """The kinds of UUID that hold a time remember the last one, and hold a number that stands for the machine."""
    names = vars(uuid)
    # Without its compiled part, it takes the time and its random bytes from Python.
    names["_generate_time_safe"] = None
    names["_node"] = int.from_bytes(derive(6, "node")) | MADE_UP_NODE
    blank = {name: value for name, value in names.items() if name.startswith("_last_")}
    SharedGenerator(lambda: {name: names[name] for name in blank}, names.update, lambda _: names.update(blank), float)


class NumpyFinder:
    """Takes over numpy's global generator when the script first uses it."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if not spec or not spec.loader:
            return None
        execute = spec.loader.exec_module

        def execute_and_take_over(module: ModuleType) -> None:
            execute(module)
            take_over_numpy(module)

        spec.loader.exec_module = execute_and_take_over  # type: ignore[method-assign]
        return spec


def seed_from_the_run() -> None:
    """`random.Random()` asks the system in compiled code, past `os.urandom`."""
    given = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        given(self, urandom(SEED_BYTES) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed


def part_from_forks() -> None:
    """Or every process of a pool would make the same UUIDs."""
    forks = count()

    def part() -> None:
        global seed
        seed = f"{seed}/{next(forks)}"
        random.seed()

    def pass_number() -> None:
        next(forks)

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=part, after_in_parent=pass_number)


def install(run_seed: str) -> None:
    global seed
    seed = run_seed
    vars(os).update({name: urandom for name in ("urandom", "getrandom") if hasattr(os, name)})
    vars(random)["_urandom"] = urandom
    take_over_uuid()
    seed_from_the_run()
    part_from_forks()
    generator = SharedGenerator(random.getstate, random.setstate, random.seed, random.random)
    vars(random)["seed"] = generator.noting(random.seed)
    sys.meta_path.insert(0, NumpyFinder())
