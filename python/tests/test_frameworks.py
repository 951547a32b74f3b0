"""PyTorch's, CuPy's and JAX's arrays on a GPU. Each producer is still running when its array is handed over."""

import gc
import importlib.util
import os
import sys
import unittest
import weakref

import numpy as np
from support import assert_same, main

import ferry

if not all(importlib.util.find_spec(name) for name in ("torch", "cupy", "jax")):
    print("This needs PyTorch, CuPy and JAX.")
    sys.exit(77)

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
import cupy
import jax
import torch

COUNT, CYCLES = 1 << 20, 200_000_000
SLOW = """FERRY_KERNEL void fill(FERRY_GLOBAL float *x, float value, uint32_t turns)
{
    uint32_t h = ferry_global_id(0);
    while (turns--)
        h = h * h + turns;
    x[ferry_global_id(0)] = h == 12345 && value < 0 ? 0 : value;
}"""


class InterfaceOnly:
    def __init__(self, array):
        self.array = array

    @property
    def __cuda_array_interface__(self):
        return self.array.__cuda_array_interface__


def delay(stream):
    with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr) if hasattr(stream, "ptr") else stream):
        torch.cuda._sleep(CYCLES)


def twice(test):
    """The first run compiles and loads kernels, which would give a producer time to finish."""

    def both(self):
        test(self, 3)
        test(self, 5)

    return both


class Consuming(unittest.TestCase):
    @twice
    def test_torch_on_its_own_stream(self, value):
        with torch.cuda.stream(stream := torch.cuda.Stream()):
            x = torch.zeros(COUNT, device="cuda")
            delay(stream)
            x.fill_(value)
            self.assertEqual(float(ferry.sum(x)), value * COUNT)

    @twice
    def test_cupy_on_its_own_stream_both_ways(self, value):
        for wrap in (lambda array: array), InterfaceOnly:
            with cupy.cuda.Stream(non_blocking=True) as stream:
                x = cupy.zeros(COUNT, "f4")
                delay(stream)
                x.fill(value)
                self.assertEqual(float(ferry.sum(wrap(x))), value * COUNT)

    @twice
    def test_jax(self, value):
        x = jax.numpy.full((4096, 4096), 2.0**-12)
        for _ in range(20):
            x = x @ x
        self.assertEqual(float(ferry.min(x * value)), value * 2.0**-12)

    def test_in_place_with_views_that_overlap(self):
        x = torch.arange(24.0, device="cuda").reshape(4, 6)
        parts = ferry.asarray(x[:3]), ferry.asarray(x.T[2:]), ferry.asarray(cupy.from_dlpack(x)[::-1])
        ferry.Program(SLOW).fill(x[1], 7, 0, items=6, group=6)
        host = x.cpu().numpy()
        self.assertEqual(list(host[1]), [7] * 6)
        for part, wanted in zip(parts, (host[:3], host.T[2:], host[::-1])):
            assert_same(part, wanted)

    @twice
    def test_an_input_may_be_overwritten_after_the_call(self, value):
        x = torch.full((COUNT,), float(value), device="cuda")
        ferry.Program(SLOW).fill(ferry.empty(32, "f4"), 1, 20_000_000, items=32, group=32)
        total = ferry.sum(x)
        x.zero_()
        self.assertEqual(float(total), value * COUNT)

    def test_the_producer_lives_as_long_as_a_view(self):
        x = InterfaceOnly(cupy.arange(9))
        producer, view = weakref.ref(x), ferry.asarray(x)[2:]
        del x
        cupy.zeros(9, int)
        assert_same(view, np.arange(2, 9))
        del view
        self.assertIsNone(producer())

    def test_types_and_places(self):
        for dtype in torch.bfloat16, torch.float16, torch.bool, torch.int8, torch.float64:
            for place in "cuda", "cpu":
                x = torch.tensor([3, 0, 1], device=place).to(dtype)
                self.assertTrue(torch.equal(torch.from_dlpack(ferry.permute(x)).cpu(), x.cpu()))
        assert_same(ferry.sort(torch.empty((0, 3), device="cuda")), np.empty((0, 3), "f4"))
        with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
            self.assertEqual(int(ferry.sum(cupy.arange(5))), 10)
        with self.assertRaisesRegex(ferry.UnsupportedError, "not supported"):
            ferry.sum(torch.ones(2, dtype=torch.complex64, device="cuda"))


class Producing(unittest.TestCase):
    def still_running(self, value):
        x = ferry.asarray(np.zeros(32, "f4"))
        self.fill(x, value, 20_000_000, items=32, group=32)
        return x

    @classmethod
    def setUpClass(cls):
        cls.fill = ferry.Program(SLOW).fill

    @twice
    def test_to_each(self, value):
        for stream in torch.cuda.default_stream(), torch.cuda.Stream():
            with torch.cuda.stream(stream):
                self.assertEqual(torch.from_dlpack(self.still_running(value)).sum().item(), 32 * value)
                self.assertEqual(torch.as_tensor(InterfaceOnly(self.still_running(value))).sum().item(), 32 * value)
        for stream in cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream.ptds:
            with stream:
                self.assertEqual(cupy.from_dlpack(self.still_running(value)).sum().item(), 32 * value)
                self.assertEqual(cupy.asarray(self.still_running(value)).sum().item(), 32 * value)
        self.assertEqual(float(jax.numpy.from_dlpack(self.still_running(value)).sum()), 32 * value)

    def test_in_place_and_back(self):
        x = ferry.asarray(np.arange(6, dtype="f4").reshape(2, 3))
        tensor = torch.from_dlpack(x.T)
        tensor[2] = 9
        assert_same(ferry.permute(tensor), np.array([[0, 1, 9], [3, 4, 9]], "f4"))
        self.assertEqual(float(x[0, 2]), 9)
        self.assertEqual(torch.from_dlpack(x[0, ::-1]).tolist(), [9, 1, 0])

    @twice
    def test_memory_is_not_reused_under_a_consumer(self, value):
        with torch.cuda.stream(stream := torch.cuda.Stream()):
            tensor = torch.from_dlpack(ferry.asarray(np.full(COUNT, value, "f4")))
            delay(stream)
            total = tensor.sum()
            del tensor
            gc.collect()
            others = [ferry.asarray(np.zeros(COUNT, "f4")) for _ in range(3)]
            self.assertEqual(total.item(), value * COUNT)
            del others


if __name__ == "__main__":
    main()
