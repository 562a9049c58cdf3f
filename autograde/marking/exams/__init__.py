"""From what was typed of an exam paper to its marks."""
