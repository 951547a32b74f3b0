"""Formulas: expressions in the kernel language over named arrays and numbers."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._array import OPERAND_EACH, OPERAND_SCALAR, OPERAND_TABLE, Array, allocate
from ._convert import asarray
from ._errors import InvalidError, UnsupportedError
from ._types import TYPES, DType, computed_as, is_float, supported


class Table:
    """An operand that a formula indexes itself, as in "table[k]". The formula must not read past its end."""

    def __init__(self, x: Any) -> None:
        self.array = asarray(x).packed()


def _widenings(dtypes: list[DType], has_negatives: bool, common: DType) -> dict[DType, DType]:
    """The operands that C's own conversions would spoil, and what they become."""
    wider: dict[DType, DType] = {dtype: common for dtype in dtypes if is_float(dtype) and common == np.float64}
    if has_negatives or any(dtype.kind == "i" for dtype in dtypes):
        if np.dtype(np.uint64) in dtypes:
            raise UnsupportedError("uint64 beside signed integers is not supported: no type holds both. Convert one.")
        wider[np.dtype(np.uint32)] = np.dtype(np.int64)
    return wider


def _literal(name: str, number: float, common: DType) -> np.generic:
    """A Python number is as C's literal, but a float is no wider than the arrays' floats."""
    if isinstance(number, int):
        for kind in np.int32, np.int64, np.uint64:
            if np.iinfo(kind).min <= number <= np.iinfo(kind).max:
                return kind(number)
        if not is_float(common):
            raise OverflowError(f"the operand {name} is {number}, which no integer type holds.")
    made: np.generic = computed_as(common).type(number)
    return made


class Formula:
    """It holds its operands, broadcast together."""

    def __init__(self, text: str, operands: Mapping[str, Any], prelude: str = "") -> None:
        self.text, self.prelude = text, prelude
        scalars = {name: x for name, x in operands.items() if isinstance(x, np.generic)}
        self._literals = {name: x for name, x in operands.items() if isinstance(x, int | float) and name not in scalars}
        tables = {name: x.array for name, x in operands.items() if isinstance(x, Table)}
        arrays = {name: asarray(x) for name, x in operands.items() if name not in scalars | self._literals | tables}
        if not arrays:
            raise InvalidError("a formula needs an array among its operands, to give it a shape.")
        self.shape = np.broadcast_shapes(*(x.shape for x in arrays.values()))
        dtypes = {name: supported(x.dtype) for given in (arrays, tables, scalars) for name, x in given.items()}
        for name, dtype in dtypes.items():
            if dtype == np.bool_ and re.search(rf"~[\s(]*{re.escape(name)}\b", text):
                raise InvalidError(f"~{name} is never 0, since a bool is 0 or 1 in C. Write !{name}.")
        self._common = np.result_type(*dtypes.values(), *self._literals.values())
        has_negatives = any(isinstance(x, int) and x < 0 for x in self._literals.values())
        wider = _widenings(list(dtypes.values()), has_negatives, self._common)
        arrays, tables = ({n: x.astype(wider.get(x.dtype, x.dtype)) for n, x in of.items()} for of in (arrays, tables))
        scalars = {name: x.astype(wider.get(x.dtype, computed_as(x.dtype))) for name, x in scalars.items()}
        scalars |= {name: _literal(name, x, self._common) for name, x in self._literals.items()}
        self._held = {name: x.broadcast_to(self.shape).packed() for name, x in arrays.items()} | tables
        self._operands = (
            *(x._operand(name, OPERAND_TABLE if name in tables else OPERAND_EACH) for name, x in self._held.items()),
            *((name, OPERAND_SCALAR, TYPES[x.dtype].ferry, x.item(), 0) for name, x in scalars.items()),
        )

    @property
    def dtype(self) -> DType:
        """What NumPy's arithmetic on the operands gives."""
        for name, x in self._literals.items():
            if self._common.kind in "iu" and not np.iinfo(self._common).min <= x <= np.iinfo(self._common).max:
                raise OverflowError(f"the operand {name} is {x}, which {self._common} does not hold. Give a dtype.")
        return self._common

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
        if "x" in operands:
            raise InvalidError("x is the array that is selected from. Give the operand another name.")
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
