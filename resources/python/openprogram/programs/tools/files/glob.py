from .._calls import text_tool


def glob_tool(pattern: str, path: str | None = None) -> str:
    """Finds the files whose path matches a pattern such as `src/**/*.py`, one a line."""
    return text_tool("glob", pattern=pattern, path=path)


execute = glob_tool
