"""Known-item search for video and lifelog collections."""

__version__ = "0.1.0"
