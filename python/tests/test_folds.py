"""Reductions, running sums, histograms and formulas, against NumPy. The floats are quarters, so sums are exact."""

import unittest

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import BF16, an_axis, assert_same, main, random_array, types, views

import ferry


def some_axes(ndim):
    return an_axis(ndim) | (st.sets(st.integers(-ndim, -1)).map(tuple) if ndim else st.just(()))


def summed(function, host, *arguments, **options):
    """NumPy rounds a half's sum at every step."""
    if host.dtype.kind != "f":
        return function(host, *arguments, **options)
    return function(host.astype("f8"), *arguments, **options).astype(host.dtype)


class Reductions(unittest.TestCase):
    @given(views(types("?", "i2", "f4")), st.booleans(), st.data())
    def test_sum(self, view, keepdims, data):
        host, x = view
        axis = data.draw(some_axes(host.ndim))
        assert_same(ferry.sum(x, axis, keepdims=keepdims), summed(np.sum, host, axis, keepdims=keepdims))

    @given(views(types("?", "f4")), st.data())
    def test_cumsum(self, view, data):
        host, x = view
        axis = data.draw(an_axis(host.ndim))
        assert_same(ferry.cumsum(x, axis), summed(np.cumsum, host, axis))

    def test_sums_into_another_type(self):
        for source, wanted in ("i2", "u8"), ("i2", "i1"), ("i2", "f4"), ("f4", "f8"), ("f4", "?"):
            host = random_array(3, 50, np.dtype(source), special=False)
            assert_same(ferry.sum(host, dtype=wanted), np.sum(host, dtype=wanted))
        assert_same(ferry.cumsum(np.array([0, 3, 0], "f4"), dtype=bool), [False, True, True])

    def test_halves_are_rounded_once(self):
        host = np.array([[[2048, 1]], [[1, 0]]], "f2").repeat(2, axis=1)
        assert_same(ferry.sum(host, (0, 2)), np.array([2050, 2050], "f2"))
        assert_same(ferry.max(np.array([1, -3, 2], BF16)).astype("f4"), np.float32(2))

    @given(views(types("u1", "f4")), st.sampled_from(["min", "max", "argmin", "argmax"]), st.booleans(), st.data())
    def test_extremes(self, view, name, keepdims, data):
        host, x = view
        axis = data.draw(an_axis(host.ndim) if name.startswith("arg") else some_axes(host.ndim))
        try:
            wanted = getattr(np, name)(host, axis, keepdims=keepdims)
        except ValueError:
            with self.assertRaisesRegex(ValueError, "no elements"):
                getattr(ferry, name)(x, axis, keepdims=keepdims)
        else:
            assert_same(getattr(ferry, name)(x, axis, keepdims=keepdims), wanted)

    def test_nans_and_zeros(self):
        host = np.array([1, -np.inf, np.nan, np.inf, -np.nan])
        self.assertEqual((int(ferry.argmin(host)), int(ferry.argmax(host))), (2, 2))
        self.assertTrue(np.isnan(float(ferry.min(host))) and np.isnan(float(ferry.max(host))))
        self.assertEqual(int(ferry.argmin([0.0, -0.0])), 0)
        self.assertTrue(np.signbit(float(ferry.max([-0.0]))))

    def test_refusals(self):
        with self.assertRaises(np.exceptions.AxisError):
            ferry.sum([1], axis=1)
        with self.assertRaises(TypeError):
            ferry.argmax([[1]], axis=(0, 1))
        with self.assertRaisesRegex(ferry.UnsupportedError, "'prod'"):
            ferry.reduce("x", op="prod", x=[1])


class Histograms(unittest.TestCase):
    @given(
        views(types("u1", "f4").filter(lambda dtype: dtype.char not in "?e")),
        st.sampled_from([1, 10, 30, 300, [-3, 0.25, 0.25, 7], [0, 1, 50]]),
        st.sampled_from([None, (0, 3), (-7.5, 7.5), (2, 2), (0.1, 0.7)]),
    )
    def test_as_numpy(self, view, bins, ends):
        host, x = view
        try:
            wanted = np.histogram(host, bins, ends)
        except ValueError:
            with self.assertRaises(ValueError):
                ferry.histogram(x, bins, ends)
        else:
            for found, same in zip(ferry.histogram(x, bins, ends), wanted):
                assert_same(found, same)

    def test_values_at_and_beside_the_edges(self):
        edges = np.linspace(0.1, 0.8, 71, dtype="f4")
        host = np.concatenate([edges, np.nextafter(edges, 9), np.nextafter(edges, -9)])
        assert_same(ferry.histogram(host, 70, (0.1, 0.8))[0], np.histogram(host, 70, (0.1, 0.8))[0])

    def test_integers_past_a_doubles_digits(self):
        host, edges = 2**61 + np.array([-50, 5]), 2**61 + np.array([-(10**9), 0, 10**9])
        assert_same(ferry.histogram(host, edges)[0], [1, 1])

    def test_refusals(self):
        with self.assertRaisesRegex(ferry.InvalidError, "no bin"):
            ferry.histogram([1], [])
        with self.assertRaisesRegex(ferry.LimitError, "65536"):
            ferry.histogram([1], 10**12)
        with self.assertRaisesRegex(ferry.UnsupportedError, "auto"):
            ferry.histogram([1], "auto")


class Formulas(unittest.TestCase):
    @given(views(types("i4", "f4").filter(lambda dtype: dtype.char not in "?e"), special=False), st.data())
    def test_map_and_reduce(self, view, data):
        host, x = view
        y = random_array(5, host.shape[-1:], host.dtype, special=False)
        assert_same(ferry.map("a * x + y", a=2, x=x, y=y), 2 * host + y)
        axis = data.draw(an_axis(host.ndim))
        wanted = np.sum(host.astype("f8") + y, axis).astype(np.sum(host[..., None][..., :0]).dtype)
        assert_same(ferry.reduce("x + y", axis=axis, x=x, y=y), wanted)

    def test_result_types(self):
        small, signed = np.array([4_000_000_000, 1], "u4"), np.array([-1, -5], "i4")
        assert_same(ferry.map("x + y", x=small, y=signed), small + signed)
        assert_same(ferry.map("x * a", x=signed, a=0.1), signed * 0.1)
        assert_same(ferry.map("x * a", x=signed.astype("f4"), a=0.1), signed.astype("f4") * 0.1)
        assert_same(ferry.map("x + 1 // a comment", dtype=bool, x=signed), [False, True])

    def test_mixed_types_lose_nothing(self):
        one, minus = np.array([1], "u4"), np.array([-5], "i4")
        assert_same(ferry.map("x + y", x=one, y=minus[0]), one + minus[0])
        assert_same(ferry.map("x + y + z", x=minus, y=one, z=[0]), [-4])
        assert_same(ferry.map("x + y", x=np.array([2**24 + 1], "i4"), y=np.float32(0)), [2.0**24 + 1])
        assert_same(ferry.select(one, "x > t", t=-1), one)
        assert_same(ferry.map("t[k]", dtype="f4", k=one, t=ferry.Table(np.float32([1, 2]))), np.float32([2]))
        assert_same(ferry.map("x * y", x=[1.0], y=10**30), [1e30])
        assert_same(ferry.reduce("x - y", x=np.uint8([1]), y=np.uint8([2])), np.uint64(255))
        assert_same(ferry.reduce("x || y", x=[True, True], y=[True, False]), np.int64(2))
        for error, words, call in [
            (ferry.UnsupportedError, "uint64", lambda: ferry.map("x + y", x=np.uint64([1]), y=minus)),
            (OverflowError, "y is 300", lambda: ferry.map("x + y", x=np.uint8([1]), y=300)),
            (ferry.InvalidError, "Write !m", lambda: ferry.select([1], "~m", m=[True])),
            (ferry.InvalidError, "another name", lambda: ferry.select([1], "x", x=[0])),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                call()

    def test_tables_preludes_and_other_ops(self):
        table = ferry.Table(np.array([5, np.nan, 7], "f4"))
        prelude = "#define AT(k) table[k]"
        found = ferry.reduce("AT(k) + i", op="argmax", dtype="f4", prelude=prelude, table=table, k=np.int8([2, 1, 0]))
        self.assertEqual(int(found), 1)

    def test_refusals(self):
        with self.assertRaisesRegex(ferry.CompileError, "missing"):
            ferry.map("x + missing", x=[1.0])
        with self.assertRaisesRegex(ferry.InvalidError, "needs an array"):
            ferry.map("a", a=1)
        with self.assertRaisesRegex(ferry.LimitError, "17 operands"):
            ferry.map("x", x=[1], **{f"a{k}": k for k in range(16)})
        with self.assertRaisesRegex(ValueError, "broadcast"):
            ferry.map("x + y", x=[1, 2], y=[1, 2, 3])


if __name__ == "__main__":
    main()
