"""Files in the working folder."""
