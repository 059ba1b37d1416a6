"""The failures that a user can put right."""


class TapseekError(Exception):
    """Its message names the cause and the remedy, and is shown without a traceback."""


class NotFoundError(TapseekError):
    """The named item, keyframe or other thing does not exist."""


class UnreadableError(TapseekError):
    """One file cannot be used. The message gives the reason, without the file's name."""
