"""JSON text, as in the standard library."""

from json import JSONDecodeError, dumps, loads

__all__ = ["JSONDecodeError", "dumps", "loads"]
