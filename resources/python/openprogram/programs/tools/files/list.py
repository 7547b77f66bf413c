from typing import TypedDict

from .._calls import data_tool, text_tool


class Entry(TypedDict):
    name: str
    #: file, directory, symlink or other.
    kind: str
    size: int
    #: In ISO 8601.
    modified: str


def list_dir(path: str = ".", show_hidden: bool = False) -> str:
    """Lists a folder, one name a line. The names of folders end in a slash."""
    return text_tool("list", path=path, show_hidden=show_hidden)


def list_entries(path: str = ".", show_hidden: bool = False) -> list[Entry]:
    """Lists a folder as data. Raises ToolError on failure."""
    return list(data_tool("list", path=path, show_hidden=show_hidden, details=True))


execute = list_dir
