"""Memory that lives as long as an array, here or in another library, uses it."""

import sys
import threading

from . import _native
from ._cuda import Cuda
from ._device import DLPACK_CPU, opened
from ._errors import Error


class Memory:
    address = 0
    is_read_only = False
    is_lent = False

    def _release(self) -> None:
        raise NotImplementedError

    def __del__(self) -> None:
        if not self.address or sys.is_finalizing():
            return
        try:
            # A borrower lets go while its streams, which are not known here, may still be reading.
            if self.is_lent and (cuda := opened().cuda):
                cuda.wait_for_all_streams()
            self._release()
        except Error:  # the device is lost, which the next call reports
            pass


class Owned(Memory):
    def __init__(self, size: int) -> None:
        self.address = _native.allocate(size, opened().dlpack[0] == DLPACK_CPU)

    def _release(self) -> None:
        _native.free(self.address)


# Ferry's ranges cannot overlap, as views do, so it imports each of the driver's allocations whole, for them all.
_borrowers: dict[int, set[int]] = {}
_borrowers_lock = threading.RLock()  # the garbage collector may enter while it is held


class Borrowed(Memory):
    def __init__(self, cuda: Cuda, address: int, owner: object, is_read_only: bool) -> None:
        self._owner = owner
        self.is_read_only = is_read_only
        self._start, size = cuda.allocation_of(address)
        alone = {id(self)}
        with _borrowers_lock:
            if self._start in _borrowers:
                _borrowers[self._start].add(id(self))
            elif not _native.knows(address):  # or else it is Ferry's own, come back
                _native.adopt(self._start, size)
                _borrowers[self._start] = alone
        self.address = address

    def _release(self) -> None:
        # The owner may reuse the memory at once, on a stream that cannot be told to wait.
        _native.finish()
        with _borrowers_lock:
            if others := _borrowers.get(self._start):
                others.discard(id(self))
                if not others:
                    del _borrowers[self._start]
                    _native.free(self._start)
