"""From a submission to its marks: the one marking path."""
