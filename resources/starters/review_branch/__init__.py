from .workflow import review_branch

__all__ = ["review_branch"]
