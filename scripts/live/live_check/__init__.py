from .workflow import live_check

__all__ = ["live_check"]
