"""The study's SQLite log."""
