"""The library's statuses, as exceptions."""


class Error(Exception):
    """Any failure that the library reports. A driver's own is of this class alone."""


class InvalidError(Error, ValueError):
    """The caller's mistake."""


class UnavailableError(Error, RuntimeError):
    """This machine has no such plugin, driver, device or compiler."""


class UnsupportedError(Error, NotImplementedError):
    """Ferry, or this device, lacks the feature."""


class LimitError(Error, ValueError):
    """The request is past a stated limit."""


class NoMemoryError(Error, MemoryError):
    """The device has no room."""


class CompileError(Error):
    """A program or a formula does not build. The message has the compiler's log."""


class DeviceLostError(Error, RuntimeError):
    """A kernel faulted, or this is a forked child."""


def of_status(status: int) -> type[Error]:
    in_order = InvalidError, UnavailableError, UnsupportedError, LimitError, NoMemoryError, CompileError
    return dict(enumerate((*in_order, DeviceLostError), 1)).get(status, Error)
