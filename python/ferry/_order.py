"""Sorting."""

import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from . import _native
from ._array import Array, allocate
from ._convert import asarray, moved
from ._errors import InvalidError

# Longer rows move their indices in each of several passes, which makes it cheaper to widen them afterwards.
ONE_PASS_LENGTH = 4096


def _along(x: Any, axis: int | None) -> tuple[Array, int]:
    array = asarray(x)
    return (array.reshape(-1), 0) if axis is None else (array, normalize_axis_index(axis, array.ndim))


def _sorted(x: Array, axis: int, descending: bool, keep: int, *, keys: bool, indices: bool) -> list[Array]:
    rows, length = moved(x, [axis], [x.ndim - 1]).packed(), x.shape[axis]
    shape = (*rows.shape[:-1], keep)
    index = np.dtype(np.uint32 if keep > ONE_PASS_LENGTH and length <= 2**32 else np.int64)
    dst, order = allocate(shape if keys else (0,), x.dtype), allocate(shape if indices else (0,), index)
    if x.size and keep:
        segments, index_bytes = (x.size // length, length, 1), indices * index.itemsize
        _native.sort(dst._address, rows._address, segments, x._type, descending, order._address, index_bytes, keep)
    results = ([dst] if keys else []) + ([order.astype(np.int64)] if indices else [])
    return [moved(result, [x.ndim - 1], [axis]).packed() for result in results]


def sort(x: Any, axis: int | None = -1, descending: bool = False) -> Array:
    """numpy.sort. NaN is larger than every number."""
    array, along = _along(x, axis)
    return _sorted(array, along, descending, array.shape[along], keys=True, indices=False)[0]


def argsort(x: Any, axis: int | None = -1, descending: bool = False) -> Array:
    """numpy.argsort. It is stable: equal elements keep their order, in a descending sort too."""
    array = asarray(x)
    array, along = _along(array if array.ndim else array[None], axis)
    return _sorted(array, along, descending, array.shape[along], keys=False, indices=True)[0]


def top_k(x: Any, k: int, axis: int | None = -1, largest: bool = True) -> tuple[Array, Array]:
    """The k largest or smallest elements in order, and their indices. Ties go to the earlier; NaN is the largest."""
    array, along = _along(x, axis)
    keep = operator.index(k)
    if not 0 <= keep <= array.shape[along]:
        raise InvalidError(f"k is {k}, and the axis has {array.shape[along]} elements.")
    values, indices = _sorted(array, along, largest, keep, keys=True, indices=True)
    return values, indices
