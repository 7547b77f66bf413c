from .._calls import text_tool


def web_search(query: str, num_results: int = 8, provider: str | None = None) -> str:
    """Searches the web."""
    return text_tool("web_search", query=query, num_results=num_results, provider=provider)


execute = web_search
