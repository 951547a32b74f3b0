"""Filters, against SciPy."""

import unittest

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from support import assert_same, main, random_array, types, views

import ferry

MODES = st.sampled_from(["reflect", "constant", "nearest", "mirror", "wrap", "grid-wrap"])


def images(*usual):
    return views(types(*usual).filter(lambda dtype: dtype.char not in "?e"), min_side=1, special=False)


class Correlate(unittest.TestCase):
    @given(images("u1", "f4"), MODES, st.integers(0, 99), st.data())
    def test_as_scipy(self, view, mode, seed, data):
        """The weights are quarters, so the sums are exact, and integers are truncated and wrap."""
        host, x = view
        sides = [data.draw(st.sampled_from([1, 2, 3])) for _ in host.shape[:3]] + [1] * (host.ndim - 3)
        weights = random_array(seed, data.draw(st.permutations(sides)), np.dtype("f8"), special=False)
        if host.dtype == np.uint64:
            weights = abs(weights)
        wanted = ndimage.correlate(host.copy()[None], weights[None], mode=mode)[0, ...]
        assert_same(ferry.correlate(x, weights, mode), wanted)

    def test_another_output_and_no_elements(self):
        host = random_array(1, (9, 8, 3), np.dtype("u1"))
        weights = np.array([[[-1], [0.5], [2]]])
        assert_same(ferry.correlate(host, weights, output="f4"), ndimage.correlate(host, weights, output="f4"))
        assert_same(ferry.correlate(np.ones((0, 4), "f4"), np.ones((3, 3))), np.ones((0, 4), "f4"))

    def test_a_mean_leaves_flat_integers_alone(self):
        for level in range(0, 256, 5):
            flat = np.full((4, 4), level, "u1")
            assert_same(ferry.correlate(flat, np.full((3, 3), 1 / 9)), flat)

    def test_refusals(self):
        x = np.ones((4, 4), "f4")
        for error, words, call in [
            (ferry.InvalidError, "2 axes", lambda: ferry.correlate(x, [1, 2])),
            (ferry.LimitError, "radius", lambda: ferry.correlate(x, np.ones((17, 17)))),
            (ferry.UnsupportedError, "'edge'", lambda: ferry.correlate(x, x, "edge")),
            (ferry.UnsupportedError, "complex", lambda: ferry.correlate(x, x * 1j)),
            (ferry.UnsupportedError, "4 axes", lambda: ferry.correlate(np.ones([2] * 4), np.ones([2] * 4))),
            (ferry.LimitError, "limit is 64", lambda: ferry.gaussian_filter(x, 1e12)),
            (ferry.InvalidError, "sigma", lambda: ferry.gaussian_filter(x, (1, 2, 3))),
            (ferry.InvalidError, "sigma", lambda: ferry.gaussian_filter(x, np.nan)),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                call()


class Gaussian(unittest.TestCase):
    @given(images("u1", "f4"), MODES, st.data())
    def test_as_scipy(self, view, mode, data):
        host, x = view
        sigma = data.draw(st.just(0.7) | st.tuples(*[st.sampled_from([0, 0.7, 16])] * host.ndim))
        found, wanted = ferry.gaussian_filter(x, sigma, mode=mode), ndimage.gaussian_filter(host, sigma, mode=mode)
        self.assertEqual((found.shape, found.dtype), (wanted.shape, wanted.dtype))
        # Along each axis, SciPy's own rounding can take a flat integer down by one.
        np.testing.assert_allclose(
            found.numpy().astype("f8"), wanted, atol=1e-4 if host.dtype.kind == "f" else host.ndim
        )

    def test_integers_wrap_with_no_blur_too(self):
        assert_same(ferry.gaussian_filter([300.0, -3], 0, output="u1"), np.uint8([44, 253]))
        assert_same(ferry.correlate(np.uint64([2**63 + 4096]), [1]), np.uint64([2**63 + 4096]))

    def test_integers_are_truncated_along_each_axis(self):
        host = np.random.default_rng(1).integers(0, 256, (40, 50, 3), dtype="u1")
        assert_same(ferry.gaussian_filter(host, (2, 1, 0)), ndimage.gaussian_filter(host, (2, 1, 0)))


if __name__ == "__main__":
    main()
