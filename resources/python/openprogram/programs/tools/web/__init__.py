"""Web pages and documents."""
