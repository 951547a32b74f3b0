"""What the tests share. FERRY_EXAMPLES is how many cases each draws."""

import os
import sys
import unittest
import warnings

import ml_dtypes
import numpy as np
from hypothesis import HealthCheck, configuration, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

import ferry

configuration.set_hypothesis_home_dir(os.path.join(os.path.dirname(ferry.__file__), "..", "hypothesis"))
settings.register_profile(
    "seeded",
    max_examples=int(os.environ.get("FERRY_EXAMPLES", "60")),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

BF16 = np.dtype(ml_dtypes.bfloat16)
ALL_TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]


def types(*usual):
    """Each type is a set of kernels, so only a long run takes them all."""
    return st.sampled_from(ALL_TYPES if "FERRY_EXAMPLES" in os.environ else usual).map(np.dtype)


def random_array(seed, shape, dtype, special=True):
    """Few different values, so that there are ties; among them the type's ends, and for floats NaN and both zeros."""
    rng = np.random.default_rng(seed)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < rng.choice([0, 0.5, 1]))
    pool = rng.integers(0 if dtype.kind == "u" else -60, 60, rng.integers(1, 40)).astype(dtype)
    if dtype.kind == "f":
        pool /= 4
        ends = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0]
    else:
        ends = [np.iinfo(dtype).min, np.iinfo(dtype).max]
    ends = np.array(ends, dtype)[rng.random(len(ends)) < special * 0.3]
    return np.asarray(rng.choice(ends if ends.size and seed % 7 == 0 else np.append(pool, ends), shape))


@st.composite
def views(draw, dtypes, min_dims=0, max_dims=4, min_side=0, special=True):
    """The same sliced, flipped, transposed or broadcast view in NumPy, and as Ferry is to be given it."""
    shape = list(draw(npst.array_shapes(min_dims=min_dims, max_dims=max_dims, min_side=min_side, max_side=6)))
    if shape and draw(st.booleans()):
        shape[draw(st.integers(0, len(shape) - 1))] = draw(st.sampled_from([33, 700, 9000]))
    steps = [draw(st.sampled_from([1, 1, 2, -1, -3])) for _ in shape]
    whole = [length * abs(step) for length, step in zip(shape, steps)]
    base = random_array(draw(st.integers(0, 2**32)), whole, draw(dtypes), special)
    index = (*(slice(None, None, step) for step in steps), ...)
    order = draw(st.permutations(range(len(shape))))
    host, device = base[index].transpose(order), ferry.asarray(base)[index].transpose(order)
    if len(shape) < max_dims and draw(st.integers(0, 5)) == 0:
        host, device = np.broadcast_to(host, (2, *host.shape)), device.broadcast_to((2, *host.shape))
    return host, draw(st.sampled_from([host, device]))


def an_axis(ndim):
    return st.none() | st.integers(-ndim, ndim - 1) if ndim else st.none()


def assert_same(found, wanted):
    assert isinstance(found, ferry.Array)
    np.testing.assert_array_equal(found.numpy(), np.asarray(wanted), strict=True)


def main():
    try:
        ferry.device()
    except ferry.UnavailableError as error:
        print(error)
        sys.exit(77)
    warnings.simplefilter("error")
    np.seterr(all="ignore")
    unittest.main(warnings="error")
