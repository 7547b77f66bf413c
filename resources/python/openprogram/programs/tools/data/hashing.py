"""Digests of text or bytes."""

import hashlib

__all__ = ["digest", "sha256"]


def digest(data: str | bytes, algorithm: str) -> str:
    """In hexadecimal, by an algorithm such as `md5` or `sha512`. Text is hashed as UTF-8."""
    return hashlib.new(algorithm, data.encode() if isinstance(data, str) else data).hexdigest()


def sha256(data: str | bytes) -> str:
    return digest(data, "sha256")
