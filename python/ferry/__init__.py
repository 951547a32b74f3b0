"""Sorts, sums, filters and your own kernels on any vendor's GPU, with NumPy's and SciPy's meanings.

Each function takes arrays of NumPy, PyTorch, CuPy, JAX or Ferry, and returns a ferry.Array.
FERRY_BACKEND chooses the device.
"""

from ._array import Array
from ._convert import asarray, empty, permute
from ._device import Device, device, synchronize
from ._errors import (
    CompileError,
    DeviceLostError,
    Error,
    InvalidError,
    LimitError,
    NoMemoryError,
    UnavailableError,
    UnsupportedError,
)
from ._filters import correlate, gaussian_filter
from ._folds import argmax, argmin, cumsum, histogram, max, min, reduce, sum
from ._formulas import Table, map, select
from ._memory import trim
from ._native import version as __version__
from ._order import argsort, sort, top_k
from ._program import Kernel, Local, Program

__all__ = [
    "Array",
    "CompileError",
    "Device",
    "DeviceLostError",
    "Error",
    "InvalidError",
    "Kernel",
    "LimitError",
    "Local",
    "NoMemoryError",
    "Program",
    "Table",
    "UnavailableError",
    "UnsupportedError",
    "__version__",
    "argmax",
    "argmin",
    "argsort",
    "asarray",
    "correlate",
    "cumsum",
    "device",
    "empty",
    "gaussian_filter",
    "histogram",
    "map",
    "max",
    "min",
    "permute",
    "reduce",
    "select",
    "sort",
    "sum",
    "synchronize",
    "top_k",
    "trim",
]
