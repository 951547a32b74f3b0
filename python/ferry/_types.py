"""The element types."""

from typing import Any, NamedTuple, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._errors import UnsupportedError

DType: TypeAlias = np.dtype[Any]
Shape: TypeAlias = tuple[int, ...]


class Row(NamedTuple):
    ferry: int
    dlpack: int


BFLOAT16: DType = np.dtype(ml_dtypes.bfloat16)
TYPES: dict[DType, Row] = {
    np.dtype(np.bool_): Row(_native.u8, 6),
    np.dtype(np.int8): Row(_native.i8, 0),
    np.dtype(np.int16): Row(_native.i16, 0),
    np.dtype(np.int32): Row(_native.i32, 0),
    np.dtype(np.int64): Row(_native.i64, 0),
    np.dtype(np.uint8): Row(_native.u8, 1),
    np.dtype(np.uint16): Row(_native.u16, 1),
    np.dtype(np.uint32): Row(_native.u32, 1),
    np.dtype(np.uint64): Row(_native.u64, 1),
    np.dtype(np.float16): Row(_native.f16, 2),
    np.dtype(np.float32): Row(_native.f32, 2),
    np.dtype(np.float64): Row(_native.f64, 2),
    BFLOAT16: Row(_native.bf16, 4),
}


def supported(given: DTypeLike) -> DType:
    dtype = np.dtype(given)
    if dtype not in TYPES:
        raise UnsupportedError(f"the dtype {dtype} is not supported. Ferry has bools, integers and real floats.")
    return dtype


def of_dlpack(code: int, bits: int, lanes: int) -> DType:
    for dtype, row in TYPES.items():
        if (row.dlpack, 8 * dtype.itemsize, 1) == (code, bits, lanes):
            return dtype
    raise UnsupportedError(f"DLPack's type {code} of {bits} bits is not supported: it is no bool, integer or float.")


def is_float(dtype: DType) -> bool:
    return dtype.kind == "f" or dtype == BFLOAT16


def computed_as(dtype: DType) -> DType:
    """Kernels hold halves as floats."""
    return np.dtype(np.float32) if is_float(dtype) and dtype.itemsize == 2 else dtype


def summed_as(dtype: DType) -> DType:
    return dtype if is_float(dtype) else np.dtype(np.uint64 if dtype.kind == "u" else np.int64)
