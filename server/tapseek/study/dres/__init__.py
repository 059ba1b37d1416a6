"""Taking part in a competition that a DRES server runs."""
