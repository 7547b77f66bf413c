from .._calls import text_tool


def web_fetch(
    url: str,
    format: str = "markdown",
    max_chars: int | None = None,
    timeout: float | None = None,
    include_links: bool = True,
) -> str:
    """Fetches a page: by default its first 50,000 characters as Markdown, within 30 seconds."""
    return text_tool(
        "web_fetch", url=url, format=format, max_chars=max_chars, timeout=timeout, include_links=include_links
    )


execute = web_fetch
