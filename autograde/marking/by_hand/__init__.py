"""Marks that people give: sheets written out, sheets read back, and single overrides."""
