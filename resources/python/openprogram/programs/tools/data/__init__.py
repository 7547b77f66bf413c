"""The parts of the standard library that give the same result on every replay. They need no ability."""
