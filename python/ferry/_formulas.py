"""Formulas: expressions in the kernel language over named arrays and numbers."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._array import OPERAND_SCALAR, OPERAND_TABLE, Array, allocate
from ._convert import asarray
from ._errors import InvalidError, UnsupportedError
from ._types import TYPES, DType, computed_as, supported


class Table:
    """An operand that a formula indexes itself, as in "table[k]". The formula must not read past its end."""

    def __init__(self, x: Any) -> None:
        self.array = asarray(x).packed()


def _literal_type(number: float, common: DType) -> DType:
    """A Python number is as C's literal, but a float is no wider than the arrays' floats."""
    if isinstance(number, float):
        return computed_as(common)
    return np.dtype(np.int32 if -(2**31) <= number < 2**31 else np.int64 if number < 2**63 else np.uint64)


class Formula:
    """It holds its operands, broadcast together. Its dtype is what NumPy's arithmetic on them would give."""

    def __init__(self, text: str, operands: Mapping[str, Any], prelude: str = "") -> None:
        self.text, self.prelude = text, prelude
        numbers = {name: x for name, x in operands.items() if isinstance(x, int | float | np.generic)}
        self._tables = {name: x.array for name, x in operands.items() if isinstance(x, Table)}
        arrays = {name: asarray(x) for name, x in operands.items() if name not in numbers | self._tables}
        if not arrays:
            raise InvalidError("a formula needs an array among its operands, to give it a shape.")
        self.shape = np.broadcast_shapes(*(x.shape for x in arrays.values()))
        dtypes = [x.dtype for x in (*arrays.values(), *self._tables.values())]
        self.dtype = supported(np.result_type(*dtypes, *numbers.values()))
        # Where NumPy takes a third type, as for uint32 with int32, C's own conversions would lose values.
        if (common := np.result_type(*dtypes)) not in dtypes and common.itemsize == 8:
            arrays = {name: x if x.dtype.kind in "bi" else x.astype(common) for name, x in arrays.items()}
        self._arrays = {name: x.broadcast_to(self.shape).packed() for name, x in arrays.items()}
        self._operands = (
            *(x._operand(name) for name, x in self._arrays.items()),
            *(x._operand(name, OPERAND_TABLE) for name, x in self._tables.items()),
            *(self._scalar(name, x) for name, x in numbers.items()),
        )

    def _scalar(self, name: str, x: Any) -> tuple[str, int, int, float, int]:
        if isinstance(x, np.generic):
            return name, OPERAND_SCALAR, TYPES[computed_as(supported(x.dtype))].ferry, x.item(), 0
        return name, OPERAND_SCALAR, TYPES[_literal_type(x, self.dtype)].ferry, x, 0

    def native(self, function: str = "", prelude: str = "") -> "_native._Values":
        """The text, inside a call of `function` if there is one."""
        text = f"{function}(({self.text}\n))" if function else self.text
        return text, f"{self.prelude}\n{prelude}", self._operands

    def native_as(self, dtype: DType) -> "_native._Values":
        return self.native("!!" if dtype == np.bool_ else "")


def map(formula: str, /, *, dtype: DTypeLike | None = None, prelude: str = "", **operands: Any) -> Array:
    """The formula's value at each index, in one pass: ferry.map("a * x + y", a=2.0, x=x, y=y).

    The text is a C expression over the operands and the flat index `i`, and may use what `prelude` defines. Arrays
    are broadcast. The result has `dtype`, or the type that NumPy's arithmetic on the operands gives.
    """
    made = Formula(formula, operands, prelude)
    result = allocate(made.shape, made.dtype if dtype is None else supported(dtype))
    _native.map(result._address, made.native_as(result.dtype), result.size, result._type)
    return result


def select(x: Any, mask: Any, /, **operands: Any) -> Array:
    """x[mask], for a mask of bools over x's first axes. It waits, to learn the result's length.

    The mask may be a formula over `x` and other operands, as in ferry.select(data, "x > t", t=0.5).
    """
    array = asarray(x).packed()
    if isinstance(mask, str):
        formula = Formula(mask, {"x": array, **operands})
        shape, flags = formula.shape, formula.native()
    else:
        given = asarray(mask)
        if operands or given.dtype != np.bool_:
            raise UnsupportedError("a mask is an array of bools, or a formula with its operands.")
        shape = given.shape
    row = array.shape[len(shape) :]
    if shape + row != array.shape or (row and isinstance(mask, str)):
        raise IndexError(f"a mask of shape {shape} does not match an array of shape {array.shape}.")
    if array.size == 0 and row:
        return allocate((int(given.numpy().sum()), *row), array.dtype)
    if not isinstance(mask, str):
        given = (given[(..., *[None] * len(row))].broadcast_to(array.shape) if row else given).packed()
        flags = given._address
    room, kept = allocate((array.size,), array.dtype), allocate((), np.dtype(np.uint64))
    if array.size == 0:
        return room
    _native.select(room._address, array._address, array.size, array.dtype.itemsize, flags, kept._address)
    count = int(kept)
    result = Array(room._memory, room._address, (count // math.prod(row), *row), array.dtype)
    return result.copy() if 4 * count < array.size else result
