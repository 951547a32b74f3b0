"""Arrays, their views and conversions, and DLPack on the host."""

import gc
import pickle
import sys
import threading
import traceback
import unittest
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst
from support import ALL_TYPES, BF16, assert_same, main, random_array, types, views

import ferry
from ferry import _native


class Producer:
    """Another library's array on the host, from before DLPack had versions."""

    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


class Layouts(unittest.TestCase):
    @given(views(st.sampled_from(ALL_TYPES).map(np.dtype)), st.data())
    def test_in_and_out_and_permuted(self, view, data):
        host, x = view
        assert_same(ferry.asarray(x), host)
        axes = data.draw(st.none() | st.permutations(range(-host.ndim, 0)))
        permuted = ferry.permute(x, axes)
        assert_same(permuted, host.transpose(axes))
        self.assertTrue(permuted.is_packed)

    @given(views(types("i2")), st.data())
    def test_indices_and_reshaping(self, view, data):
        host, x = view[0], ferry.asarray(view[1])
        index = data.draw(npst.basic_indices(host.shape, allow_newaxis=True))
        assert_same(x[index], host[index])
        assert_same(x.T.reshape(-1), host.T.reshape(-1))

    def test_what_numpy_takes(self):
        assert_same(ferry.asarray([[1, 2], [3, 4]]), [[1, 2], [3, 4]])
        assert_same(ferry.asarray(2.5, np.float32), np.float32(2.5))
        assert_same(ferry.asarray(np.arange(5, dtype=">i4")), np.arange(5, dtype="i4"))
        records = np.array([(1, 2.5), (3, 4.5)], "i1,f8")
        assert_same(ferry.asarray(records["f1"]), [2.5, 4.5])
        assert_same(ferry.asarray(np.array([1.5, -2], BF16)[::-1]).astype("f4"), np.array([-2, 1.5], "f4"))

    def test_as_python_objects(self):
        x = ferry.asarray(np.arange(6, dtype="i4").reshape(2, 3))
        self.assertEqual((len(x), int(x[1, 2]), float(x[0, 1]), bool(x[0, 0]), "abc"[x[0, 2]]), (2, 5, 1, False, "c"))
        self.assertTrue(x[1, 0] == 3 and x[1, 0] != x[0, 0])
        self.assertEqual(repr(x[0]), "ferry.Array([0, 1, 2], dtype=int32)")
        self.assertEqual(f"{x[0, 2]:.1f}", "2.0")
        self.assertRaises(TypeError, iter, x[0, 0])
        self.assertEqual([row.shape for row in x], [(3,), (3,)])
        assert_same(pickle.loads(pickle.dumps(x.T)), np.asarray(x).T)

    def test_large_arrays_reuse_memory_but_never_share_it(self):
        size = (256 << 20) + 1
        if ferry.device().memory_bytes // 8 < size:
            self.skipTest("the device has too little memory to keep so much")
        address = ferry.empty(size, "u1")._address
        first, second = ferry.empty(size, "u1"), ferry.empty(size, "u1")
        self.assertEqual((first._address == address, second._address == address), (True, False))
        del first
        self.assertTrue(_native.knows(address))
        ferry.trim()
        self.assertFalse(_native.knows(address))

    def test_a_traceback_may_show_its_locals(self):
        try:
            ferry.empty(30_000_000).broadcast_to((3,))
        except ValueError as error:
            shown = traceback.TracebackException.from_exception(error, capture_locals=True)
        self.assertIn("shape=(30000000,)", "".join(shown.format()))

    def test_refusals(self):
        x = ferry.empty((2, 3), "f4")
        for error, words, call in [
            (ferry.UnsupportedError, "complex128", lambda: ferry.asarray([1j])),
            (ferry.UnsupportedError, "<U1", lambda: ferry.asarray(["a"])),
            (ferry.UnsupportedError, "masked", lambda: ferry.sum(np.ma.array([1], mask=[True]))),
            (ferry.UnsupportedError, "ferry.select", lambda: x[[0, 1]]),
            (ferry.InvalidError, "negative", lambda: ferry.empty(-1)),
            (ferry.LimitError, "bytes", lambda: ferry.empty(2**50)),
            (ValueError, "repeated axis", lambda: ferry.permute(x, (0, 0))),
            (ValueError, "limit is 8", lambda: ferry.permute(ferry.empty([2] * 9))),
            (IndexError, "out of bounds", lambda: x[2]),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                call()


class DLPack(unittest.TestCase):
    @given(views(types("?", "u2", "f4")))
    def test_to_and_from_the_host(self, view):
        host, x = view
        np.testing.assert_array_equal(np.from_dlpack(ferry.asarray(x), device="cpu"), host, strict=True)
        assert_same(ferry.asarray(Producer(host.copy().T)), host.T)

    def test_memory_lives_as_long_as_a_consumer_or_a_capsule(self):
        x = ferry.asarray(np.arange(1000))
        is_shared, memory = x.__dlpack_device__() == (1, 0), weakref.ref(x._memory)
        taken, capsule = np.from_dlpack(x, device="cpu"), x.__dlpack__(dl_device=(1, 0))
        del x
        ferry.asarray(np.zeros(1000, int))
        np.testing.assert_array_equal(taken, np.arange(1000))
        del taken
        self.assertEqual(memory() is not None, is_shared)
        del capsule
        gc.collect()
        self.assertIsNone(memory())

    def test_a_producer_gets_its_array_back(self):
        producer = Producer(np.arange(5))
        array = weakref.ref(producer.array)
        ferry.asarray(producer)
        del producer
        self.assertIsNone(array())

    def test_copies_are_made_only_where_allowed(self):
        x = ferry.asarray(np.arange(4))
        np.from_dlpack(x, device="cpu", copy=True)[0] = 9
        assert_same(x, np.arange(4))
        with self.assertRaisesRegex(BufferError, "only as a copy"):
            np.from_dlpack(x[::-1], device="cpu", copy=False)
        with self.assertRaisesRegex(BufferError, "cannot be shared"):
            x.__dlpack__(dl_device=(10, 0))
        with self.assertRaisesRegex(ValueError, "no stream"):
            x.__dlpack__(dl_device=(1, 0), stream=0)


class Threads(unittest.TestCase):
    def test_each_gets_its_own_results(self):
        arrays = [random_array(seed, 5000, np.dtype("f4")) for seed in range(16)]
        with ThreadPoolExecutor(4) as pool:
            for found, array in zip(pool.map(ferry.sort, arrays), arrays):
                assert_same(found, np.sort(array))

    def test_a_wait_lets_others_run(self):
        """The flag is set only during the wait, and the interpreter is told never to switch by itself."""
        source = """FERRY_KERNEL void spin(FERRY_GLOBAL uint32_t *x, uint32_t n) {
            uint32_t h = *x; while (n--) h = h * h + n; *x = h; }"""
        spin, x = ferry.Program(source).spin, ferry.asarray(np.ones(1, "u4"))
        is_waiting, seen, done = False, threading.Event(), threading.Event()

        def watch():
            while not done.wait(0.0005):
                if is_waiting:
                    seen.set()

        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        watcher = threading.Thread(target=watch)
        watcher.start()
        for _ in range(100):
            spin(x, 0 if seen.is_set() else 20_000_000, items=1)
            is_waiting = True
            ferry.synchronize()
            is_waiting = False
        done.set()
        watcher.join()
        self.assertTrue(seen.is_set())


if __name__ == "__main__":
    main()
