from ._calls import text_tool


def mcp_call(server: str, tool: str, arguments: dict[str, object] | None = None) -> str:
    """Calls a tool of a configured MCP server."""
    return text_tool("mcp_call", server=server, tool=tool, arguments=arguments or {})
