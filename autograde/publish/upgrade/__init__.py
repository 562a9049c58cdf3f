"""Taking a later version of our lessons into a course, and taking that back."""
