"""The exceptions that the library raises."""


class Error(Exception):
    """The base of Transect's exceptions; also a failed CUDA call or spill file."""


class InvalidInput(Error, ValueError):
    """The arguments break the call's contract or pass a limit. The message names the item."""


class ExpressionError(InvalidInput):
    """The text is not an expression. `column` is counted from 1."""

    def __init__(self, message: str, column: int = 0) -> None:
        super().__init__(message)
        self.column = column


class Unavailable(Error, RuntimeError):
    """The back end or instruction set that was asked for is not there. The message says why."""


class OutOfDeviceMemory(Error, MemoryError):
    """The card, or the context's budget on it, is full. The context stays usable."""
