"""The SQLite atlas, and graphs in and out of it."""
