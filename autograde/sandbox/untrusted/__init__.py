"""What runs beside student code, which can change any of it. No key may come here."""
