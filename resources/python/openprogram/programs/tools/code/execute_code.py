from .._calls import text_tool


def execute_code(
    code: str,
    timeout: float | None = None,
    cwd: str | None = None,
    python: str | None = None,
    network: bool | None = None,
) -> str:
    """Runs Python code in the sandbox, and returns what it printed."""
    return text_tool("execute_code", code=code, timeout=timeout, cwd=cwd, python=python, network=network)


execute = execute_code
