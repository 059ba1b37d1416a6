"""Timed tasks, the oracle, the log and its analysis."""
