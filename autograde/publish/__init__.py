"""From a lesson and its exercises to what students and Gradescope receive."""
