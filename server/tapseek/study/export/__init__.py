"""A study's data in the formats that other tools read."""
