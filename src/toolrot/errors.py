"""The errors that users see."""


class ToolrotError(Exception):
    """The run cannot go on. The message names the input and the cause, one problem per line."""


class ParseError(Exception):
    """A text is malformed at `offset`. The message never quotes a value, which could be a secret."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


class UnreadableError(Exception):
    """A file exists but cannot be read as text. The message is the cause, without the path."""
