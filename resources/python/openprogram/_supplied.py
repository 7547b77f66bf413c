"""The names that a package's modules may use without importing them."""

from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

from .agentic_programming import agent, agent_async, conditional, llm, route, validate_and_retry
from .programs.workflow.goal import goal

#: outline.py reports the use of the same names, so that they bring their abilities.
SUPPLIED: dict[str, Any] = {
    "agent": agent,
    "agent_async": agent_async,
    "conditional": conditional,
    "goal": goal,
    "llm": llm,
    "route": route,
    "validate_and_retry": validate_and_retry,
}


class SupplyingLoader(SourceFileLoader):
    """Makes them the module's own globals, where a test can replace them as it would an import."""

    def exec_module(self, module: ModuleType) -> None:
        # A global of a package would hide its submodule of that name.
        submodules = {name for _, name, _ in iter_modules(getattr(module, "__path__", []))}
        vars(module).update({name: function for name, function in SUPPLIED.items() if name not in submodules})
        super().exec_module(module)


def supplying_finder(workflows: Path, folder: str) -> FileFinder:
    """With its first argument bound, an entry for `sys.path_hooks`."""
    if not Path(folder).is_relative_to(workflows):
        raise ImportError(f"{folder} is no part of a program.")
    return FileFinder(folder, (SupplyingLoader, [".py"]))
