from typing import Any

from ... import _host
from ..._errors import ToolError


def data_tool(tool: str, /, **args: object) -> Any:
    return _host.call("tool", {"tool": tool, "args": _host.without_none(args)}, error=ToolError)


def text_tool(tool: str, /, **args: object) -> str:
    try:
        result = data_tool(tool, **args)
    except ToolError as error:
        return "\n".join(filter(None, [f"Error: {error}", error.trace]))
    return result if isinstance(result, str) else _host.to_json(result)
