from .workflow import release_notes

__all__ = ["release_notes"]
