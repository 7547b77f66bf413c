"""Tools. Each call is journaled, and stays within the working folder and the abilities of the run."""
