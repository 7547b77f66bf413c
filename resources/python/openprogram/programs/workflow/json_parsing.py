"""Finds the JSON object in a model's reply."""

import json
import re
from contextlib import suppress
from typing import Any

__all__ = ["parse_json"]

NOT_JSON = (json.JSONDecodeError, RecursionError)


def parse_json(text: str) -> dict[str, Any]:
    """Tries the whole text, then each fenced block, then each `{`. Raises ValueError if there is no object."""
    if not isinstance(text, str):
        raise ValueError(f"parse_json takes a string, not {type(text).__name__}.")
    with suppress(*NOT_JSON):
        whole = json.loads(text)
        if isinstance(whole, dict):
            return whole
        raise ValueError("The text is JSON, but not an object.")
    for block in text.split("```")[1::2]:
        with suppress(*NOT_JSON):
            if isinstance(fenced := json.loads(block.removeprefix("json")), dict):
                return fenced
    for opening in re.finditer(r'\{\s*["}]', text):
        with suppress(*NOT_JSON):
            embedded: dict[str, Any] = json.JSONDecoder().raw_decode(text, opening.start())[0]
            return embedded
    raise ValueError("The text holds no JSON object.")
