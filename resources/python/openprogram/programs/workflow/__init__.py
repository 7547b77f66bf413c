"""Built-in workflows. Any other name here stands for the catalog program of that name."""
