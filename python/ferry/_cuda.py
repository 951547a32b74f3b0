"""What sharing arrays needs from CUDA's driver. A stream is its handle: 1 is the legacy one, 2 the thread's own."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_size_t, c_void_p

from ._errors import Error

EVENT_DISABLE_TIMING = 2
RANGE_START_AND_SIZE = (ctypes.c_int * 2)(11, 12)


class Cuda:
    def __init__(self, context: int) -> None:
        self._context = c_void_p(context)
        self._driver = ctypes.CDLL("libcuda.so.1")

    def _call(self, name: str, *arguments: object) -> None:
        if code := getattr(self._driver, name)(*arguments):
            raise Error(f"{name} gave CUDA's error {code}.")

    @contextmanager
    def _current(self) -> Iterator[None]:
        self._call("cuCtxPushCurrent_v2", self._context)
        try:
            yield
        finally:
            self._call("cuCtxPopCurrent_v2", byref(c_void_p()))

    def order(self, first: int, then: int) -> None:
        """Later work on the stream `then` waits for what `first` holds now. The host does not."""
        event = c_void_p()
        with self._current():
            self._call("cuEventCreate", byref(event), EVENT_DISABLE_TIMING)
            try:
                self._call("cuEventRecord", event, c_void_p(first))
                self._call("cuStreamWaitEvent", c_void_p(then), event, 0)
            finally:
                self._call("cuEventDestroy_v2", event)

    def wait_for_all_streams(self) -> None:
        with self._current():
            self._call("cuCtxSynchronize")

    def allocation_of(self, address: int) -> tuple[int, int]:
        """Its start and its size."""
        start, size = c_size_t(), c_size_t()
        answers = (c_void_p * 2)(ctypes.addressof(start), ctypes.addressof(size))
        self._call("cuPointerGetAttributes", 2, RANGE_START_AND_SIZE, answers, c_void_p(address))
        return start.value, size.value
