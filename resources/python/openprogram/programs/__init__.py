"""Tools and built-in workflows."""
