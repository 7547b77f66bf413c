from .workflow import csv_check

__all__ = ["csv_check"]
