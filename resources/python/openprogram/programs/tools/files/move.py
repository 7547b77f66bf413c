from .._calls import text_tool


def move(source: str, destination: str) -> str:
    """Moves or renames a file or folder, creating parent folders. It never overwrites."""
    return text_tool("move", source=source, destination=destination)


execute = move
