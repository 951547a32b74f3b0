"""Reductions, running sums and histograms."""

import math
import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from ._array import Array, allocate
from ._convert import asarray
from ._errors import InvalidError, LimitError, UnsupportedError
from ._formulas import Formula, Table, map
from ._types import TYPES, DType, Shape, computed_as, is_float, summed_as, supported

Axes: TypeAlias = int | Sequence[int] | None

OPS = ["sum", "min", "max", "argmin", "argmax"]
MAX_BINS = 65536

# The library's min and max pass over NaN, and NumPy's give it. So floats are compared as integers of the same order,
# among which a NaN wins. `zero` is where -0 goes.
KEY = """
FERRY_INLINE int{bits}_t ordered_key({real} real)
{{
    int{bits}_t bits = (int{bits}_t)ferry_f{bits}_bits(real);
    return real != real ? INT{bits}_{winner} : bits < 0 ? {zero} - (bits & INT{bits}_MAX) : bits;
}}
"""
FROM_KEY = "ferry_bits_f{bits}((uint{bits}_t)(key < 0 ? key ^ INT{bits}_MAX : key))"

# The bin of even widths is tried first.
BIN = """
FERRY_INLINE uint32_t bin_of({real} x, FERRY_GLOBAL const {real} *edges, uint32_t bins, {rough} scale)
{{
    if (!(x >= edges[0] && x <= edges[bins]))
        return bins;
    {rough} guess = (({rough})x - ({rough})edges[0]) * scale;
    uint32_t bin = guess >= 0 && guess < bins ? (uint32_t)guess : 0;
    if (edges[bin] <= x && x < edges[bin + 1])
        return bin;
    bin = 0;
    for (uint32_t left = bins; left > 1; left -= left / 2)
        bin += edges[bin + left / 2] <= x ? left / 2 : 0;
    return bin;
}}
"""


def _in_c(dtype: DType) -> str:
    return f"{dtype.name}_t" if not is_float(dtype) else "double" if dtype.itemsize == 8 else "float"


def _axes(axis: Axes, ndim: int) -> Shape:
    return tuple(range(ndim)) if axis is None or (ndim == 0 and axis in (0, -1)) else normalize_axis_tuple(axis, ndim)


def _segments(shape: Shape, first: int, end: int) -> tuple[int, int, int]:
    return math.prod(shape[:first]), math.prod(shape[first:end]), math.prod(shape[end:])


def _fold(values: "_native._Values", shape: Shape, axes: Shape, op: str, source: DType, result: DType) -> Array:
    """A pass for each run of neighbouring axes, which become 1 long."""
    starts = [axis for axis in sorted(axes, reverse=True) if axis - 1 not in axes] or [len(shape)]
    held = result if len(starts) == 1 else computed_as(result)
    for first in starts:
        end = next(axis for axis in range(first, len(shape) + 1) if axis not in axes)
        segments, shape = _segments(shape, first, end), shape[:first] + (1,) * (end - first) + shape[end:]
        dst = allocate(shape, held)
        if dst.size:
            _native.reduce(dst._address, values, segments, TYPES[source].ferry, dst._type, OPS.index(op))
        done, values, source = dst, dst._address, held
    return done.astype(result)


def _total(x: Array | Formula, axes: Shape, dtype: DTypeLike | None) -> Array:
    wanted = summed_as(x.dtype) if dtype is None else supported(dtype)
    op = "max" if wanted == np.bool_ else "sum"
    if isinstance(x, Formula):
        each = x.dtype if dtype is None else wanted
        held = np.dtype(np.uint64) if each == np.bool_ and op == "sum" else wanted
        return _fold(x.native_as(each), x.shape, axes, op, each, held).view(wanted)
    source, held = _summed(x, wanted)
    return _fold(source._address, x.shape, axes, op, source.dtype, held).view(wanted)


def _summed(x: Array, wanted: DType) -> tuple[Array, DType]:
    """The library widens within a kind of number. Returns its input, and the type of its sums."""
    if is_float(x.dtype) and is_float(wanted) and x.dtype.itemsize < wanted.itemsize:
        return x.packed(), wanted
    if not is_float(x.dtype) and wanted.kind in "iu" and x.dtype.itemsize <= wanted.itemsize:
        return x.packed(), np.dtype(f"{'i' if x.dtype.kind == 'i' else 'u'}{wanted.itemsize}")
    return x.astype(wanted).packed(), wanted


def _extreme(x: Array | Formula, axes: Shape, op: str, dtype: DType) -> Array:
    if any(x.shape[axis] == 0 for axis in axes):
        raise InvalidError(f"an axis with no elements has no {op}.")
    gives_index = op.startswith("arg")
    index = np.dtype(np.int64)
    if not is_float(dtype):
        x = x.packed() if isinstance(x, Array) else x
        values = x._address if isinstance(x, Array) else x.native_as(dtype)
        return _fold(values, x.shape, axes, op, dtype, index if gives_index else dtype)
    x = Formula("x", {"x": x}) if isinstance(x, Array) else x
    size = computed_as(dtype).itemsize
    prelude = KEY.format(bits=8 * size, real=_in_c(dtype), winner=op[-3:].upper(), zero=0 if gives_index else -1)
    key = np.dtype(f"i{size}")
    found = _fold(x.native("ordered_key", prelude), x.shape, axes, op, key, index if gives_index else key)
    return found if gives_index else map(FROM_KEY.format(bits=8 * size), dtype=dtype, key=found)


def _reduce(x: Array | Formula, op: str, axis: Axes, dtype: DTypeLike | None, keepdims: bool) -> Array:
    if op not in OPS:
        raise UnsupportedError(f"the op {op!r} is not supported. Ferry has {', '.join(OPS)}.")
    axes = _axes(operator.index(axis) if op.startswith("arg") and axis is not None else axis, len(x.shape))  # type: ignore[arg-type]
    if op == "sum":
        found = _total(x, axes, dtype)
    else:
        found = _extreme(x, axes, op, x.dtype if dtype is None else supported(dtype))
    shape = found.shape if keepdims else tuple(n for at, n in enumerate(x.shape) if at not in axes)
    return Array(found._memory, found._address, shape, found.dtype)


def sum(x: Any, axis: Axes = None, dtype: DTypeLike | None = None, keepdims: bool = False) -> Array:
    """numpy.sum. Integers and bools are summed in 64 bits."""
    return _reduce(asarray(x), "sum", axis, dtype, keepdims)


def min(x: Any, axis: Axes = None, keepdims: bool = False) -> Array:
    """numpy.min. A NaN gives NaN."""
    return _reduce(asarray(x), "min", axis, None, keepdims)


def max(x: Any, axis: Axes = None, keepdims: bool = False) -> Array:
    """numpy.max. A NaN gives NaN."""
    return _reduce(asarray(x), "max", axis, None, keepdims)


def argmin(x: Any, axis: int | None = None, keepdims: bool = False) -> Array:
    """numpy.argmin: the index of the first NaN, or else of the first least element."""
    return _reduce(asarray(x), "argmin", axis, None, keepdims)


def argmax(x: Any, axis: int | None = None, keepdims: bool = False) -> Array:
    """numpy.argmax: the index of the first NaN, or else of the first greatest element."""
    return _reduce(asarray(x), "argmax", axis, None, keepdims)


def reduce(
    formula: str,
    /,
    *,
    op: str = "sum",
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    keepdims: bool = False,
    prelude: str = "",
    **operands: Any,
) -> Array:
    """The sum, min, max, argmin or argmax of ferry.map's values, which are never stored."""
    return _reduce(Formula(formula, operands, prelude), op, axis, dtype, keepdims)


def cumsum(x: Any, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
    """numpy.cumsum."""
    array = asarray(x)
    array = array.reshape(-1) if axis is None or array.ndim == 0 else array
    along = normalize_axis_index(axis or 0, array.ndim)
    wanted = summed_as(array.dtype) if dtype is None else supported(dtype)
    source, held = _summed(array, wanted)
    dst = allocate(array.shape, held)
    if dst.size:
        op = OPS.index("max" if wanted == np.bool_ else "sum")
        _native.scan(dst._address, source._address, _segments(dst.shape, along, along + 1), source._type, dst._type, op)
    return dst.view(wanted)


def histogram(x: Any, bins: ArrayLike = 10, range: tuple[float, float] | None = None) -> tuple[Array, Array]:
    """numpy.histogram, for a number of bins or their edges. Returns the counts and the edges."""
    array = asarray(x)
    if isinstance(bins, str):
        raise UnsupportedError(f"bins={bins!r} is not supported. Give their number or their edges.")
    is_even = np.ndim(bins) == 0
    count = operator.index(bins) if is_even else np.size(bins) - 1  # type: ignore[arg-type]
    if count < 1:
        raise InvalidError(f"bins is {bins!r}, which gives no bin.")
    if count > MAX_BINS:
        raise LimitError(f"{count} bins are too many: the limit is {MAX_BINS}.")
    array = array.view(np.uint8) if array.dtype == np.bool_ else array
    array = array.astype(np.float32) if array.dtype.kind == "V" else array
    ends = [min(array).numpy(), max(array).numpy()] if is_even and range is None and array.size else []
    edges = np.histogram_bin_edges(np.array(ends, array.dtype), bins, range)
    real = computed_as(np.result_type(array.dtype, edges.dtype))
    rough = real if is_float(real) else np.dtype(np.float32)
    table = edges.astype(real)
    with np.errstate(all="ignore"):
        scale = rough.type(count) / (table[-1].astype(rough) - table[0].astype(rough))
    places = map(
        "bin_of(x, edges, bins, scale)",
        dtype=np.min_scalar_type(count),
        prelude=BIN.format(real=_in_c(real), rough=_in_c(rough)),
        x=array.astype(real) if array.dtype.kind in "iu" and array.dtype.kind != real.kind != "f" else array,
        edges=Table(table),
        bins=count,
        scale=scale,
    )
    counts = allocate((count,), np.dtype(np.int64))
    _native.count_values(counts._address, places._address, places.size, places._type, count)
    return counts, asarray(edges)
