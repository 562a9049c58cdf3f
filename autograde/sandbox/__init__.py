"""Runs untrusted code. It knows nothing of notebooks, marks or the course."""
