"""Ferry's array, its views, and how other libraries get it."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._device import DLPACK_CPU, opened
from ._errors import InvalidError, UnsupportedError
from ._memory import Memory, Owned
from ._types import BFLOAT16, TYPES, DType, Shape, supported

OPERAND_EACH, OPERAND_TABLE, OPERAND_SCALAR = 1, 2, 3
DLPACK_READ_ONLY, DLPACK_COPIED = 1, 2


def packed_strides(shape: Shape, elem_bytes: int) -> Shape:
    return tuple(elem_bytes * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def address_of(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])


def host_view(address: int, shape: Shape, strides: Shape, dtype: DType) -> NDArray[Any]:
    interface = {"version": 3, "data": (address, True), "shape": shape, "strides": strides}
    return np.asarray(SimpleNamespace(__array_interface__=interface | {"typestr": f"V{dtype.itemsize}"})).view(dtype)


def allocate(shape: Shape, dtype: DType) -> Array:
    memory = Owned(math.prod(shape) * dtype.itemsize)
    return Array(memory, memory.address, shape, dtype)


class Array:
    """An array on the device, from ferry.asarray, ferry.empty or any other function. Its strides are in bytes."""

    def __init__(self, memory: Memory, address: int, shape: Shape, dtype: DType, strides: Shape | None = None) -> None:
        packed = packed_strides(shape, dtype.itemsize)
        self._shape, self._dtype = shape, dtype
        self.ndim = len(shape)
        self.size = math.prod(shape)
        self.is_packed = (
            strides is None or not self.size or all(n == 1 or a == b for n, a, b in zip(shape, strides, packed))
        )
        self.strides = packed if strides is None or self.is_packed else strides
        self._memory = memory
        self._address = address if self.size else 0
        self._type = TYPES[dtype].ferry

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def numpy(self) -> NDArray[Any]:
        """Waits for the queued work, and returns a copy on the host."""
        result, source = np.empty(self.shape, self.dtype), self.packed()
        _native.copy(address_of(result), source._address, self.nbytes)
        return result

    def item(self) -> Any:
        """The one element, as a Python number."""
        return self.numpy().item()

    def copy(self) -> Array:
        """A packed copy on the device."""
        result = allocate(self.shape, self.dtype)
        axes = [axis for axis, length in enumerate(self.shape) if length != 1]
        shape, strides = tuple(self.shape[axis] for axis in axes), tuple(self.strides[axis] for axis in axes)
        if self.is_packed:
            _native.copy(result._address, self._address, self.nbytes)
        else:
            _native.pack(result._address, self._address, self.dtype.itemsize, shape, strides)
        return result

    def packed(self) -> Array:
        """This array if it is in C's order with no gaps, and else such a copy."""
        return self if self.is_packed else self.copy()

    def astype(self, dtype: DTypeLike) -> Array:
        """This array if it has that type, and else a converted copy. Floats saturate as integers, and NaN gives 0."""
        wanted = supported(dtype)
        if wanted == self.dtype:
            return self
        result, source = allocate(self.shape, wanted), self.packed()
        formula = "x != 0" if wanted == np.bool_ else "x", "", (source._operand("x"),)
        _native.map(result._address, formula, self.size, result._type)
        return result

    def view(self, dtype: DTypeLike) -> Array:
        """The same bits as another type of the same size."""
        wanted = supported(dtype)
        if wanted.itemsize != self.dtype.itemsize:
            raise UnsupportedError(f"a view of {self.dtype} as {wanted} is not supported, since their sizes differ.")
        return Array(self._memory, self._address, self.shape, wanted, self.strides)

    def reshape(self, *shape: int | Sequence[int]) -> Array:
        """As NumPy's. It is a view of a packed array, and a copy of any other."""
        source = self.packed()
        sizes = np.empty(self.size, "V0").reshape(*shape).shape  # type: ignore[arg-type]
        return Array(source._memory, source._address, sizes, self.dtype)

    def transpose(self, axes: Sequence[int] | None = None) -> Array:
        """A view with the axes in that order, or reversed."""
        return self._like(self._layout().transpose(axes))

    @property
    def T(self) -> Array:
        return self.transpose()

    def broadcast_to(self, shape: Shape) -> Array:
        return self if shape == self.shape else self._like(np.broadcast_to(self._layout(), shape))

    def __getitem__(self, index: Any) -> Array:
        parts = index if isinstance(index, tuple) else (index,)
        for part in parts:
            if isinstance(part, bool) or not (
                part is None or part is ... or isinstance(part, int | np.integer | slice)
            ):
                raise UnsupportedError("only integers and slices are supported as indices. ferry.select takes a mask.")
        return self._like(self._layout()[parts if ... in parts else (*parts, ...)])

    # NumPy works out each view, on an array of the same layout whose elements have no bytes.
    def _layout(self) -> NDArray[Any]:
        return as_strided(_ORIGIN, self.shape, self.strides)

    def _like(self, layout: NDArray[Any]) -> Array:
        offset = address_of(layout) - address_of(_ORIGIN)
        return Array(self._memory, self._address + offset, layout.shape, self.dtype, layout.strides)

    def _operand(self, name: str, kind: int = OPERAND_EACH) -> tuple[str, int, int, int, int]:
        return name, kind, self._type, self._address, self.size

    @cached_property
    def _ferry_argument(self) -> bytes:
        if not self.is_packed:
            raise InvalidError("a kernel takes packed arrays, and this view has other strides. Pass x.packed().")
        return _native.pointer_argument(self._address, self._type)

    def __len__(self) -> int:
        return len(self._layout())

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __format__(self, spec: str) -> str:
        return format(self.numpy(), spec)

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __int__(self) -> int:
        return int(self.item())

    def __index__(self) -> int:
        return operator.index(self.numpy())

    def __float__(self) -> float:
        return float(self.item())

    def __eq__(self, other: object) -> Any:
        """As NumPy's, on the host. To compare on the device, use ferry.map."""
        return self.numpy() == np.asarray(other) if isinstance(other, Array) else self.numpy() == other

    def __ne__(self, other: object) -> Any:
        return ~(self == other)

    def __repr__(self) -> str:
        shown = np.array2string(self.numpy(), separator=", ") if self.size <= 1000 else f"shape={self.shape}"
        return f"ferry.Array({shown}, dtype={self.dtype})"

    def __reduce__(self) -> tuple[Any, ...]:
        return upload, (self.numpy(),)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("NumPy gets a ferry.Array only as a copy.")
        return np.asarray(self.numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return opened().dlpack

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        device, own, cuda = opened()
        wanted = own if dl_device is None else tuple(dl_device)
        if wanted != (DLPACK_CPU, 0) and (wanted != own or not cuda):
            raise BufferError(f"an array on {device.selector} cannot be shared with DLPack's device {wanted}.")
        if stream is not None and (wanted[0] == DLPACK_CPU or stream == 0 or stream < -1):
            raise ValueError(f"{stream} is no stream of DLPack's device {wanted}.")
        is_versioned = max_version is not None and max_version[0] >= 1
        # PyTorch ends the process at a negative stride.
        needs_copy = wanted != own or any(step < 0 or step % self.dtype.itemsize for step in self.strides)
        needs_copy |= self._memory.is_read_only and not is_versioned
        if needs_copy and copy is False:
            raise BufferError("this array can be exported there only as a copy.")
        flags = DLPACK_COPIED if needs_copy or copy else DLPACK_READ_ONLY * self._memory.is_read_only
        lent: Array | NDArray[Any]
        if wanted != own:
            lent = self.numpy()
            address = address_of(lent) if self.size else 0
        else:
            lent = self.copy() if flags == DLPACK_COPIED else self
            address = lent._address
            lent._memory.is_lent = True
            if not cuda:
                _native.finish()
            elif stream != -1:
                cuda.order(_native.stream(), stream or 1)
        size = self.dtype.itemsize
        element, steps = (TYPES[self.dtype].dlpack, 8 * size), tuple(step // size for step in lent.strides)
        return _native.lend(lent, address, (wanted[0], wanted[1]), element, self.shape, steps, is_versioned, flags)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        cuda = opened().cuda
        if not cuda or self.dtype == BFLOAT16:
            raise AttributeError("__cuda_array_interface__ is for the backend cuda, and has no bfloat16. Use DLPack.")
        self._memory.is_lent = True
        # Some consumers, PyTorch among them, ignore the stream that this could name.
        _native.finish()
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "data": (self._address, self._memory.is_read_only),
            "strides": None if self.is_packed else self.strides,
            "stream": None,
        }


_ORIGIN = np.empty(1, "V0")


def upload(array: NDArray[Any]) -> Array:
    """The host copies in the order of its memory, and the device changes the layout."""
    dtype = supported(array.dtype if array.dtype.isnative else array.dtype.newbyteorder())
    order = sorted(range(array.ndim), key=lambda axis: -abs(array.strides[axis]))
    if array.flags.c_contiguous or array.ndim > 8:
        order.sort()
    dense = np.asarray(array.transpose(order), dtype, order="C")
    result = allocate(dense.shape, dtype)
    _native.copy(result._address, address_of(dense), dense.nbytes)
    return result.transpose([order.index(axis) for axis in range(array.ndim)]).packed()
