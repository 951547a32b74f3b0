"""Memory that lives as long as an array, here or in another library, uses it."""

import sys
import threading

from . import _native
from ._cuda import Cuda
from ._device import DLPACK_CPU, opened
from ._errors import Error, NoMemoryError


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


# The library's pool keeps no block larger than this, and every result here is a new array. So the last few are kept
# here, each as its size and address. All work is on one queue, which makes them free at once.
LARGEST_POOLED, MOST_SPARES = 256 << 20, 4
_spares: list[tuple[int, int]] = []


def _take(spare: tuple[int, int]) -> bool:
    """Another thread may be first."""
    try:
        _spares.remove(spare)
    except ValueError:
        return False
    return True


def _keep_spares(most: int) -> None:
    room = opened().device.memory_bytes // 8
    for place, spare in enumerate(_spares[::-1]):
        room -= spare[0]
        if (place >= most or room < 0) and _take(spare):
            _native.free(spare[1])


def trim() -> None:
    """Gives the driver back the memory that Ferry keeps for later arrays, so that other libraries can have it."""
    _keep_spares(0)
    _native.trim()


class Owned(Memory):
    def __init__(self, size: int) -> None:
        self._size, on_host = size, opened().dlpack[0] == DLPACK_CPU
        for spare in _spares[:]:
            if spare[0] == size and _take(spare):
                self.address = spare[1]
                return
        try:
            self.address = _native.allocate(size, on_host)
        except NoMemoryError:
            trim()
            self.address = _native.allocate(size, on_host)

    def _release(self) -> None:
        if self._size <= LARGEST_POOLED:
            _native.free(self.address)
        else:
            _spares.append((self._size, self.address))
            _keep_spares(MOST_SPARES)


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
