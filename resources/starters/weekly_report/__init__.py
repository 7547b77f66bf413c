from .workflow import weekly_report

__all__ = ["weekly_report"]
