"""Restartable stages from media to a collection."""
