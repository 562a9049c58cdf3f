"""Typed records and the names that every other package shares."""
