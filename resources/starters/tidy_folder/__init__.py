from .workflow import tidy_folder

__all__ = ["tidy_folder"]
