"""Taking in what people type from exam papers, in a sheet or on a page."""
