"""Sorting an LMS's download into `submitted`."""
