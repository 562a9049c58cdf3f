"""Erasing a student from a course folder, while everybody else's marks stay as they are.

What is theirs alone is deleted. Where another student's work or mark names them, a stand-in takes
the place of their name and IDs.
"""
