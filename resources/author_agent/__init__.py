from .workflow import author_agent

__all__ = ["author_agent"]
