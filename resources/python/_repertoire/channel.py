"""The host of a run. Its side is shared/formats/code, which has two ways to talk.

A script always takes turns: it is told one thing, runs until all of it waits, and answers with its new calls.
A package makes one call at a time, and takes turns only for the length of a `parallel_map`.
"""

import _thread
import json
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from . import scopes
from .errors import CancelledError, HostError
from .files import with_files
from .host import Callbacks, refuse_unwritable_numbers, to_json
from .pipe import Message, Pipe
from .scopes import Scope
from .strands import Baton

NS_PER_MS = 1_000_000


class Dialect(NamedTuple):
    """What scripts and packages do differently."""

    describe_error: Callable[[BaseException], Message]
    #: Runs a coroutine to its end, and gives any other value back.
    finish: Callable[[object], object]
    outgoing: Callable[[Any], Any] = lambda value: value


class Whereabouts(threading.local):
    #: Whether this thread runs the author's code, where a cancel may interrupt it.
    in_program = False


class Channel:
    def __init__(self, pipe: Pipe, dialect: Dialect) -> None:
        self._pipe = pipe
        self._dialect = dialect
        self._baton = Baton(self._take_turn)
        self._takes_turns = False
        #: What the program has done in this turn, as JSON.
        self._events: list[str] = []
        #: By the key of the call, what takes the next prompt about it.
        self._listeners: dict[str, Callable[[Message], None]] = {}
        #: That of the latest prompt.
        self._time = 0
        self._thread = Whereabouts()
        self._cancel_asked = False
        self._cancel_raised = False
        signal.signal(signal.SIGINT, lambda *_: self._deliver_cancel())
        pipe.handlers["cancel"] = self._hear_cancel

    def begin_turns(self) -> Message:
        """Gives the first prompt, which holds the run's surroundings."""
        self._takes_turns = True
        prompt = self._receive()
        scopes.seeds_by_name = prompt.get("seedsByName", False)
        scopes.running.reach(self._time)
        return prompt

    def run(self, entry: Callable[[], object]) -> None:
        self._serve(entry)
        if self._takes_turns:
            self._end_turn()

    def call(self, name: str, args: dict[str, Any], callbacks: Callbacks, error: type[HostError]) -> Any:
        args = self._dialect.outgoing(args)
        request = encode({"type": "call", "name": name, "args": args}, args)
        raised: BaseException | None = None
        with self._in_program(False):
            key = scopes.running.next_key()
            branch = scopes.running.branch_for(key, name, args.get("name", args.get("prompt"))) if callbacks else key
            self._say(request, key=key)
            while (reply := self._hear(key))["type"] == "invoke":
                function = partial(callbacks[reply["callback"]], **with_files(reply["args"]))
                raised = self._invoke(reply, function, branch)
        if reply["type"] == "result":
            return with_files(reply.get("value"))
        failure = reply["value"]
        # A resume skips a step and has only its failure, so the first run must have no more.
        if raised is not None and name != "step" and failure == self._dialect.describe_error(raised):
            raise raised
        if failure["code"] == "cancelled":
            self._cancel_raised = True
            raise CancelledError(failure["message"])
        raise error.received(with_files(failure))

    def overlap(
        self, name: str, tasks: Iterator[Callable[[], None]], limit: int, errors: dict[int, BaseException]
    ) -> None:
        """Runs each task in a scope of its own, and keeps what it raises under its position."""
        if not self._takes_turns:
            self.call("parallel", {}, {"body": partial(self.overlap, name, tasks, limit, errors)}, HostError)
            return
        parent = scopes.running
        key = parent.next_key()
        branch = parent.branch_for(key, "parallel", name)
        numbered = enumerate(tasks)
        width = min(limit, parent.room)
        times = [parent.time]

        def work() -> None:
            for index, task in numbered:
                scope = Scope(f"{key}.{index}/", parent, f"{branch}.{index}/")
                scope.room //= width
                scope.reach(self._time)
                try:
                    with scopes.inside(scope), self._in_program(True):
                        task()
                except BaseException as error:
                    errors[index] = error
                times.append(scope.time)

        with self._in_program(False):
            self._baton.together(work, width)
            scopes.switch_to(parent)
            parent.reach(max(times))

    def _invoke(self, prompt: Message, function: Callable[[], object], branch: str) -> BaseException | None:
        if "scope" not in prompt:
            return self._serve(function)
        took_turns, self._takes_turns = self._takes_turns, True
        stream = branch + prompt["scope"].removeprefix(prompt["key"])
        with scopes.inside(Scope(prompt["scope"], scopes.running, stream)):
            raised = self._serve(function)
        if not took_turns:
            self._end_turn()
            self._takes_turns = False
        return raised

    def _serve(self, function: Callable[[], object]) -> BaseException | None:
        """Runs the author's code and tells the host how it ended. Returns what it raised."""
        scope = scopes.running.name
        try:
            with self._in_program(True):
                value = self._dialect.outgoing(self._dialect.finish(function()))
            self._say(encode({"type": "return", "value": value}, value), scope=scope)
        except BaseException as error:
            self._say(to_json({"type": "raise", "value": self._dialect.describe_error(error)}), scope=scope)
            return error
        return None

    def _say(self, event: str, **place: str) -> None:
        """Only where many calls can be open does an event have to tell its place."""
        if self._takes_turns:
            self._events.append(f"{event[:-1]},{to_json(place)[1:]}")
        else:
            self._pipe.send(event)

    def _hear(self, key: str) -> Message:
        """Waits for the next prompt about a call, and lets the other strands run meanwhile."""
        if not self._takes_turns:
            return self._receive()
        scope = scopes.running
        heard: list[Message] = []

        def register(wake: Callable[[], None]) -> None:
            def listener(prompt: Message) -> None:
                heard.append(prompt)
                wake()

            self._listeners[key] = listener

        self._baton.wait(register)
        scopes.switch_to(scope)
        scope.reach(self._time)
        return heard[0]

    def _take_turn(self) -> None:
        self._end_turn()
        prompt = self._receive()
        self._listeners.pop(prompt["key"])(prompt)

    def _end_turn(self) -> None:
        self._pipe.send(f'{{"type":"turn","events":[{",".join(self._events)}]}}')
        self._events.clear()

    def _receive(self) -> Message:
        message = self._pipe.receive()
        self._time = message.get("time", 0) * NS_PER_MS
        return message

    @contextmanager
    def _in_program(self, is_in_program: bool) -> Iterator[None]:
        before = self._thread.in_program
        try:
            self._thread.in_program = is_in_program
            self._deliver_cancel()
            yield
        finally:
            self._thread.in_program = before
        self._deliver_cancel()

    def _hear_cancel(self, _: Message) -> None:
        self._cancel_asked = True
        _thread.interrupt_main()

    def _deliver_cancel(self) -> None:
        """Raises once, so that cleanup can finish, and never in the middle of an exchange."""
        if self._cancel_asked and self._thread.in_program and not self._cancel_raised:
            self._cancel_raised = True
            raise CancelledError("The run was cancelled.")


def encode(message: Message, content: object) -> str:
    """`content` is the part of the message that the author made, and that an error should point into."""
    try:
        text = to_json(message)
    except ValueError:
        refuse_unwritable_numbers(content)
        raise
    json.loads(text, object_pairs_hook=refuse_equal_keys)
    return text


def refuse_equal_keys(members: list[tuple[str, object]]) -> None:
    """JSON has only text keys, so 1 and "1" would become one, and a value would be lost."""
    seen = set()
    for key, _ in members:
        if key in seen:
            raise ValueError(f"Two keys of a dict both become the text {key!r} as they leave the program.")
        seen.add(key)
