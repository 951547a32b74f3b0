"""Making Ferry's arrays, of nothing or of other libraries'."""

import ctypes
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._array import Array, allocate, host_view, packed_strides, upload
from ._cuda import Cuda
from ._device import DLPACK_CPU, DLPACK_CUDA, opened
from ._errors import InvalidError, UnsupportedError
from ._memory import Borrowed
from ._types import DType, Shape, of_dlpack, supported

DLPACK_PINNED, DLPACK_MANAGED = 3, 13


def is_on_host(x: Any) -> bool:
    if hasattr(x, "__dlpack_device__"):
        return not isinstance(x, Array) and x.__dlpack_device__()[0] in (DLPACK_CPU, DLPACK_PINNED)
    return not hasattr(x, "__cuda_array_interface__")


def _cuda_for(place: tuple[int, int] | None) -> Cuda:
    device, own, cuda = opened()
    if cuda and (place in (None, own) or place == (DLPACK_MANAGED, 0)):
        return cuda
    if place and place[0] not in (DLPACK_CUDA, DLPACK_MANAGED):
        raise UnsupportedError(f"arrays on DLPack's device {place} are not supported. Copy this one to the host.")
    selector = f"cuda:{place[1]}" if place else "cuda"
    raise InvalidError(f"the array is on {selector}, and Ferry on {device.selector}. Set FERRY_BACKEND={selector}.")


def _borrow(cuda: Cuda, owner: object, data: tuple[int, bool], shape: Shape, dtype: DType, strides: Shape) -> Array:
    if 0 in shape:
        return allocate(shape, dtype)
    return Array(Borrowed(cuda, data[0], owner, data[1]), data[0], shape, dtype, strides)


def _from_dlpack(x: Any) -> Array:
    kind, index = x.__dlpack_device__()
    cuda = None if kind in (DLPACK_CPU, DLPACK_PINNED) else _cuda_for((int(kind), index))
    stream = _native.stream() if cuda else None
    try:
        capsule = x.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # a producer from before DLPack 1
        capsule = x.__dlpack__(stream=stream)
    owner, address, element, shape, steps, is_read_only = _native.borrow(capsule)
    dtype = of_dlpack(*element)
    strides = packed_strides(shape, dtype.itemsize)
    if steps is not None:  # CuPy divides a negative stride as an unsigned number, which this undoes
        strides = tuple(ctypes.c_int64(step * dtype.itemsize).value for step in steps)
    if cuda:
        return _borrow(cuda, owner, (address, is_read_only), shape, dtype, strides)
    return allocate(shape, dtype) if 0 in shape else upload(host_view(address, shape, strides, dtype))


def _from_cuda_interface(x: Any) -> Array:
    cuda, interface = _cuda_for(None), x.__cuda_array_interface__
    if interface.get("mask") is not None:
        raise UnsupportedError("masked arrays are not supported.")
    dtype, shape, stream = supported(interface["typestr"]), tuple(interface["shape"]), interface.get("stream")
    if stream == 0:
        raise InvalidError("__cuda_array_interface__ names the stream 0, which its specification forbids.")
    if stream is not None:
        cuda.order(stream, _native.stream())
    elif interface["version"] < 3:  # which could not name one
        cuda.wait_for_all_streams()
    strides = tuple(interface.get("strides") or packed_strides(shape, dtype.itemsize))
    return _borrow(cuda, x, interface["data"], shape, dtype, strides)


def asarray(x: Any, dtype: DTypeLike | None = None) -> Array:
    """An array on Ferry's GPU is used in place. Anything else that NumPy takes is copied from the host."""
    if isinstance(x, Array):
        found = x
    elif isinstance(x, np.ma.MaskedArray):
        raise UnsupportedError("masked arrays are not supported. Pass x.filled() or x.compressed().")
    elif hasattr(x, "__dlpack__") and not isinstance(x, np.ndarray):
        found = _from_dlpack(x)
    elif hasattr(x, "__cuda_array_interface__"):
        found = _from_cuda_interface(x)
    else:
        found = upload(np.asarray(x, dtype))
    return found if dtype is None else found.astype(dtype)


def empty(shape: int | Sequence[int], dtype: DTypeLike = np.float64) -> Array:
    """An array whose elements are not set, as for a kernel's output."""
    sizes = tuple(map(operator.index, shape if isinstance(shape, Sequence) else (shape,)))
    if any(size < 0 for size in sizes):
        raise InvalidError(f"the shape {sizes} has a negative size.")
    return allocate(sizes, supported(dtype))


def permute(x: Any, axes: Sequence[int] | None = None) -> Array:
    """numpy.transpose, as a packed copy."""
    return asarray(x).transpose(axes).copy()


def moved(x: Array, axes: Sequence[int], places: Sequence[int]) -> Array:
    """numpy.moveaxis."""
    return x if list(axes) == list(places) else x._like(np.moveaxis(x._layout(), axes, places))
