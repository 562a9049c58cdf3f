"""What the grader's process and the warm process both use."""
