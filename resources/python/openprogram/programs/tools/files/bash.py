from .._calls import text_tool


def bash(command: str, timeout: int | None = None, description: str | None = None, network: bool | None = None) -> str:
    """Runs a shell command in the sandbox. `timeout` is in milliseconds: 30,000 by default, 600,000 at most."""
    return text_tool("bash", command=command, timeout=timeout, description=description, network=network)


execute = bash
