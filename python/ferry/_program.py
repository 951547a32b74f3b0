"""Users' own kernels."""

import itertools
import operator
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _native
from ._array import Array
from ._convert import asarray, is_on_host
from ._device import opened
from ._errors import InvalidError


class Local:
    """So many bytes of local memory for each group, for a parameter of the type ferry_local_arg."""

    def __init__(self, size: int) -> None:
        self._ferry_argument = _native.local_argument(operator.index(size))


class _Null:
    _ferry_argument = _native.pointer_argument(0, 0)


def _converted(argument: Any) -> object:
    if argument is None:
        return _Null
    if isinstance(argument, int | float | bytes | Array | Local):
        return argument
    if isinstance(argument, np.generic):
        return argument.tobytes() if isinstance(argument, np.void) else argument.item()
    if is_on_host(argument) and not isinstance(argument, np.ndarray):
        raise TypeError(f"a kernel cannot take a {type(argument).__name__} from the host. Pass ferry.asarray of it.")
    return asarray(argument)


class Kernel:
    """A kernel of a Program."""

    def __init__(self, program: object, name: str) -> None:
        self._program = program
        self._handle = _native.find_kernel(program, name)

    def __call__(
        self, *arguments: Any, items: int | tuple[int, ...], group: int | tuple[int, ...] | None = None
    ) -> None:
        """Queues a launch of `items`, in up to three dimensions. Each argument is checked against its parameter.

        An argument is a number, a packed array, a Local, a struct's bytes, or None for NULL. A NumPy array, in any
        layout, is copied in, and copied back unless it is read-only.
        """
        if _native.launch(self._handle, arguments, items, group):
            return
        distinct = {id(argument): argument for argument in arguments}
        on_host = [argument for argument in distinct.values() if isinstance(argument, np.ndarray)]
        for a, b in itertools.combinations(on_host, 2):
            if (a.flags.writeable or b.flags.writeable) and np.shares_memory(a, b):
                raise InvalidError("two NumPy arguments overlap, and each would be copied back over the other.")
        converted: dict[int, Any] = {key: _converted(argument) for key, argument in distinct.items()}
        _native.launch(self._handle, tuple(converted[id(argument)] for argument in arguments), items, group)
        for array in on_host:
            if array.flags.writeable:
                array[...] = converted[id(array)].numpy()


class Program:
    """Portable source, built for the device. Its kernels are its attributes, or its items by name.

    `source` is the text, or a pathlib.Path to a file with its headers beside it. `log` has the compiler's warnings.
    """

    def __init__(
        self, source: str | os.PathLike[str], *, defines: Mapping[str, object] | None = None, fast_math: bool = False
    ) -> None:
        opened()
        words = tuple(f"{name}={int(x) if isinstance(x, bool) else x}" for name, x in (defines or {}).items())
        code, path = (source, None) if isinstance(source, str) else (None, os.fspath(source))
        self._handle, self.log = _native.build(code, path, words, fast_math)

    def __getitem__(self, name: str) -> Kernel:
        return Kernel(self._handle, name)

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            self.__dict__[name] = kernel = self[name]
        except InvalidError as error:
            raise AttributeError(str(error)) from None
        return kernel
