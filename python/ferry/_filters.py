"""Weighted sums over neighbourhoods, as in scipy.ndimage."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._array import Array, address_of, allocate
from ._convert import asarray, moved
from ._errors import InvalidError, LimitError, UnsupportedError
from ._formulas import map
from ._types import DType, is_float, supported

MODES = {"constant": 0, "nearest": 1, "wrap": 2, "reflect": 3, "mirror": 4}
MODES |= {"grid-constant": 0, "grid-wrap": 2, "grid-mirror": 3}
MAX_AXES, MAX_CHANNELS, MAX_RADIUS = 3, 4, 64

# SciPy truncates. A sum that falls short of an integer only by its rounding is that integer.
TRUNCATED = "sum >= 0x1p63 ? (uint64_t)sum : (uint64_t)(int64_t)(sum + copysign(1e-9, sum))"


def _border(mode: str) -> int:
    if not isinstance(mode, str) or mode not in MODES:
        raise UnsupportedError(f"the mode {mode!r} is not supported. Ferry takes one of {', '.join(MODES)}.")
    return MODES[mode]


def _result_type(x: Array, output: DTypeLike | None) -> DType:
    dtype = x.dtype if output is None else supported(output)
    if dtype == np.bool_:
        raise UnsupportedError("a filter's result cannot be bools. Give an `output` type.")
    return dtype


def _sums(x: Array, radii: dict[int, int], weights: NDArray[Any], separable: bool, border: int, dtype: DType) -> Array:
    """The library takes a batch, up to three axes, and a few channels, in that order."""
    axes, last = list(radii), max(radii) + 1
    if math.prod(x.shape[last:]) > MAX_CHANNELS:
        last = x.ndim
    first = last - len(axes)
    places = range(first, last)
    source, dst_shape = moved(x, axes, places).packed(), moved(x, axes, places).shape
    dst = allocate(dst_shape, dtype)
    batch, shape, channels = math.prod(dst_shape[:first]), dst_shape[first:last], math.prod(dst_shape[last:])
    radius = tuple(radii.values())
    if len(axes) < MAX_AXES and batch > 1:
        batch, shape, radius = 1, (batch, *shape), (0, *radius)
        weights = np.append(1.0, weights) if separable else weights
    for part in range(batch if x.size else 0):
        addresses = [each._address + part * each.nbytes // batch for each in (dst, source)]
        types = source._type, dst._type
        _native.correlate(
            addresses[0], addresses[1], *types, shape, channels, radius, separable, border, address_of(weights)
        )
    return moved(dst, places, axes)


def _filter(
    x: Array, radii: dict[int, int], weights: NDArray[Any], separable: bool, border: int, dtype: DType
) -> Array:
    source = x.astype(np.float64) if x.dtype.kind in "iu" and x.dtype.itemsize > 2 else x
    sums = _sums(source, radii, weights, separable, border, dtype if is_float(dtype) else np.dtype(np.float64))
    return sums.packed() if is_float(dtype) else map(TRUNCATED, dtype=dtype, sum=sums)


def correlate(x: Any, weights: ArrayLike, mode: str = "reflect", *, output: DTypeLike | None = None) -> Array:
    """scipy.ndimage.correlate, with a `cval` of 0. `output` is the result's type.

    The window is up to 129 long along one axis, 15 along two, or 7 along three, and 1 along all others.
    """
    array = asarray(x)
    if np.iscomplexobj(window := asarray(weights).numpy() if hasattr(weights, "__dlpack__") else np.asarray(weights)):
        raise UnsupportedError("complex weights are not supported.")
    if window.ndim != array.ndim or window.size == 0:
        raise InvalidError(f"the weights have the shape {window.shape}, and need the array's {array.ndim} axes.")
    if array.ndim == 0:
        return correlate(array[None], window[None], mode, output=output)[0]
    window = np.pad(window.astype(np.float64), [(0, 1 - length % 2) for length in window.shape])
    window[np.abs(window) <= np.finfo(np.float64).eps] = 0
    radii = {axis: length // 2 for axis, length in enumerate(window.shape) if length > 1} or {array.ndim - 1: 0}
    if len(radii) > MAX_AXES:
        raise UnsupportedError(f"a window along {len(radii)} axes is not supported: the limit is {MAX_AXES}.")
    return _filter(array, radii, window.ravel(), False, _border(mode), _result_type(array, output))


def gaussian_filter(
    x: Any,
    sigma: float | Sequence[float],
    *,
    mode: str = "reflect",
    truncate: float = 4.0,
    output: DTypeLike | None = None,
) -> Array:
    """scipy.ndimage.gaussian_filter. A sigma of 0 leaves an axis alone; sigma * truncate is at most 64."""
    array, sigmas = asarray(x), np.asarray(sigma, np.float64)
    border, dtype = _border(mode), _result_type(array, output)
    if sigmas.shape not in ((), (array.ndim,)) or not np.all(sigmas >= 0) or not truncate >= 0:
        raise InvalidError(f"sigma is {sigma} and truncate {truncate}. Give one sigma or {array.ndim}, none negative.")
    if not np.all(truncate * sigmas < MAX_RADIUS + 0.5):
        raise LimitError(f"sigma * truncate is {np.max(truncate * sigmas)}, and the limit is {MAX_RADIUS}.")
    bells = {}
    for axis, width in enumerate(np.broadcast_to(sigmas, (array.ndim,))):
        if radius := int(truncate * width + 0.5):
            bell = np.exp(-0.5 * (np.arange(-radius, radius + 1) / width) ** 2)
            bells[axis] = bell / bell.sum()
    if not bells:
        if is_float(array.dtype) and not is_float(dtype):
            return map(TRUNCATED, dtype=dtype, sum=array)
        return array.copy() if dtype == array.dtype else array.astype(dtype)
    # Integers are truncated after each axis, as in SciPy.
    at_once = MAX_AXES if is_float(dtype) else 1
    for start in range(0, len(bells), at_once):
        axes = list(bells)[start : start + at_once]
        weights = np.concatenate([bells[axis] for axis in axes])
        array = _filter(array, {axis: len(bells[axis]) // 2 for axis in axes}, weights, True, border, dtype)
    return array
