"""Makes a program and its dependencies importable. The host lays them out in shared/formats/python/bundle.ts."""

import json
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from ._supplied import SUPPLIED, supplying_finder
from .programs.workflow.run_program import run_program


class Bundle:
    """Also the importer of the modules that have no file: children, and aliases in the workflow package."""

    def __init__(self, settings: str) -> None:
        values = json.loads(settings)
        self.name: str = values["name"]
        self.children: list[str] = values["children"]
        self.root = Path(values["root"])
        self.workflows = self.root / "workflows"
        self.folder = self.workflows / self.name
        sys.path += [values["root"], *values["packages"]]
        sys.meta_path.append(self)
        sys.path_hooks.insert(0, partial(supplying_finder, self.workflows))

    def entry(self, name: str) -> Callable[..., object]:
        function: Callable[..., object] = getattr(import_module(f"workflows.{name}"), name)
        return function

    def legacy_entry(self) -> Callable[..., object]:
        namespace = dict(SUPPLIED)
        for path in [*sorted(self.folder.glob("steps/**/*.py")), self.folder / "entry.py"]:
            exec(compile(path.read_bytes(), path, "exec"), namespace)
        workflow = namespace["workflow"]
        return lambda task="": workflow(*[task][: workflow.__code__.co_argcount])

    def find_spec(self, fullname: str, path: object, target: ModuleType | None = None) -> ModuleSpec | None:
        parent, _, name = fullname.rpartition(".")
        is_program = name in self.children or (self.workflows / name).is_dir()
        if is_program and parent in ("workflows", "openprogram.programs.workflow"):
            return ModuleSpec(fullname, self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        parent, _, name = module.__name__.rpartition(".")
        setattr(module, name, child_function(name) if parent == "workflows" else self.entry(name))


def child_function(name: str) -> Callable[..., object]:
    def child(task: object = None) -> object:
        return run_program(name, task)

    child.__name__ = child.__qualname__ = name
    return child
