"""Readers for the files that topics come in."""
