"""Runs a package's tests with pytest, inside the sandbox."""

import os
import resource
import sys
import tempfile
from importlib import import_module
from typing import Any

from openprogram import _host
from openprogram._bundle import Bundle

MAX_FILE_BYTES = 16 * 1024 * 1024


class RecordedCalls:
    """A pytest plugin: each test starts with no recorded calls, and the summary counts them all."""

    def __init__(self) -> None:
        self.count = 0

    def pytest_runtest_logfinish(self) -> None:
        self.count += len(_host.offline.notes)
        _host.offline.notes.clear()

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.write_line(f"Agent calls recorded: {self.count}")


class Workspace:
    """A pytest plugin: tests start in an empty folder that they may write to."""

    def pytest_collection_finish(self) -> None:
        os.chdir(tempfile.mkdtemp(prefix="workspace-"))


def main() -> int:
    bundle = Bundle(sys.argv[1])
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    arguments = [
        *["-c", os.devnull, "--rootdir", str(bundle.root), "--confcutdir", str(bundle.folder)],
        *["-p", "no:cacheprovider", "--import-mode=importlib"],
        *["-v", "--no-header", "--tb=short", "--color=no"],
        "tests",
    ]
    return int(import_module("pytest").main(arguments, plugins=[RecordedCalls(), Workspace()]))


if __name__ == "__main__":
    sys.exit(main())
