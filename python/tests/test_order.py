"""Sorting and selecting, against NumPy."""

import unittest

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import BF16, an_axis, assert_same, main, random_array, types, views

import ferry


def stable_order(x, axis, descending):
    if axis is None:
        x, axis = x.ravel(), 0
    if not descending:
        return np.argsort(x, axis, kind="stable")
    return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, kind="stable"), axis)


class Sorting(unittest.TestCase):
    @given(views(types("f4", "i8", "?")), st.booleans(), st.data())
    def test_sort(self, view, descending, data):
        host, x = view
        axis = data.draw(an_axis(host.ndim))
        wanted = np.sort(host, axis)
        assert_same(ferry.sort(x, axis, descending), np.flip(wanted, axis) if descending else wanted)

    @given(views(types("f4", "u4")), st.booleans(), st.data())
    def test_argsort_and_top_k(self, view, descending, data):
        host, x = view
        axis = data.draw(an_axis(host.ndim))
        order = stable_order(host, axis, descending)
        assert_same(ferry.argsort(x, axis, descending), order)
        k = data.draw(st.integers(0, order.shape[axis or 0]))
        values, indices = ferry.top_k(x, k, axis, descending)
        first = order.take(range(k), axis or 0)
        assert_same(indices, first)
        assert_same(values, np.take_along_axis(host, first, axis))

    def test_bfloat16(self):
        host = random_array(1, 300, np.dtype("f4"))
        assert_same(ferry.sort(host.astype(BF16)).astype("f4"), np.sort(host))

    def test_refusals(self):
        with self.assertRaisesRegex(ferry.InvalidError, "k is 4, and the axis has 3"):
            ferry.top_k([1, 2, 3], 4)
        with self.assertRaises(np.exceptions.AxisError):
            ferry.sort([1, 2], axis=-2)


class Selecting(unittest.TestCase):
    @given(views(types("f4", "u1")), st.integers(0, 99), st.data())
    def test_by_a_mask(self, view, seed, data):
        host, x = view
        mask = random_array(seed, host.shape[: data.draw(st.integers(0, host.ndim))], np.dtype(bool))
        assert_same(ferry.select(x, mask), host[mask])

    @given(views(types("f4")), st.integers(0, 20))
    def test_by_a_formula(self, view, limit):
        host, x = view
        assert_same(ferry.select(x, "x > limit", limit=limit), host[host > limit])

    def test_refusals(self):
        with self.assertRaisesRegex(IndexError, r"shape \(2,\) does not match"):
            ferry.select([1, 2, 3], [True, False])
        with self.assertRaisesRegex(ferry.UnsupportedError, "bools"):
            ferry.select([1, 2], [0, 1])


if __name__ == "__main__":
    main()
