"""Reading a handed-in notebook as a patient marker would."""
