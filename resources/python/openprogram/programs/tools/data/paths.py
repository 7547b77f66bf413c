"""Paths as text, with `/` on every system. Nothing here touches a file."""

from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from posixpath import basename, dirname, join, normpath, splitext

__all__ = ["PurePosixPath", "basename", "dirname", "fnmatchcase", "join", "normpath", "splitext"]
