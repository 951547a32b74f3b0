"""The process's one device."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from . import _native
from ._cuda import Cuda

DLPACK_CPU, DLPACK_CUDA, DLPACK_OPENCL, DLPACK_ONEAPI = 1, 2, 4, 14


@dataclass(frozen=True)
class Device:
    """What FERRY_BACKEND chose."""

    backend: str
    selector: str
    name: str
    is_gpu: bool
    has_f64: bool
    memory_bytes: int


class Opened(NamedTuple):
    device: Device
    dlpack: tuple[int, int]
    cuda: Cuda | None


@cache
def opened() -> Opened:
    facts, has_host_memory, context, ordinal = _native.open_device()
    found = Device(*facts)
    if found.backend == "cuda":
        return Opened(found, (DLPACK_CUDA, ordinal), Cuda(context))
    apart = DLPACK_ONEAPI if found.backend == "level_zero" else DLPACK_OPENCL
    return Opened(found, (DLPACK_CPU if has_host_memory and not found.is_gpu else apart, 0), None)


def device() -> Device:
    """Describes the device, which opens on first use."""
    return opened().device


def synchronize() -> None:
    """Waits for all of Ferry's queued work."""
    opened()
    _native.finish()
