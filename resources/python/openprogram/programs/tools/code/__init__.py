"""Code that runs in a sandbox of its own."""
