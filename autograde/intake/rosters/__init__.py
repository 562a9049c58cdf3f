"""Reading class lists."""
