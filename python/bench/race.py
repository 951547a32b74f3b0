#!/usr/bin/env python3
"""Times Ferry beside PyTorch, CuPy and JAX, all on one array of 2^28 floats that PyTorch holds on a GPU.

A figure is the median of 7 calls by the host's clock, each up to the end of its work. Each result is compared with
the first rival's.
"""

import functools
import os
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import cupy
import jax
import jax.numpy as jnp
import numpy as np
import torch
from cupyx.scipy import ndimage

import ferry

Call = Callable[[Any], Any]
Race = tuple[str, tuple[int, ...], Call, dict[str, Call]]

COUNT, SIDE = 2**28, 2**14
WINDOW = np.arange(25, dtype=np.float32).reshape(5, 5) / 300
SCALE = "void scale({} float *x, float a, int n) {{ int i = {}; if (i < n) x[i] *= a; }}"


def races() -> Iterator[Race]:
    shape: tuple[int, ...]
    yield "Sort", (COUNT,), ferry.sort, {"PyTorch": lambda x: x.sort()[0], "CuPy": cupy.sort, "JAX": jnp.sort}
    for shape in (COUNT,), (COUNT // 32, 32), (COUNT // 4096, 4096), (COUNT // 131072, 131072):
        rivals: dict[str, Call] = {"PyTorch": lambda x: x.argsort(stable=True), "JAX": jnp.argsort}
        yield "Argsort", shape, ferry.argsort, rivals | ({"CuPy": cupy.argsort} if len(shape) == 1 else {})
    for shape, k in ((COUNT,), 100), ((COUNT // 131072, 131072), 50), ((COUNT // 256, 256), 8):
        rivals = {"PyTorch": functools.partial(torch.topk, k=k), "JAX": functools.partial(jax.lax.top_k, k=k)}
        yield f"Top {k}", shape, functools.partial(ferry.top_k, k=k), rivals
    for shape, axes in ((256, 64, 112, 112), (0, 2, 3, 1)), ((641, 647, 643), (2, 1, 0)):
        yield f"Permute to {axes}", shape, functools.partial(ferry.permute, axes=axes), permutations(axes)
    for shape, axis in ((8_000_000, 33), 1), ((8_000_000, 33), 0), ((SIDE, SIDE - 1), 0):
        total = functools.partial(lambda x, axis: x.sum(axis), axis=axis)
        rivals = dict.fromkeys(["PyTorch", "CuPy", "JAX"], total)
        yield f"Sum along axis {axis}", shape, functools.partial(ferry.sum, axis=axis), rivals
    rivals = dict.fromkeys(["PyTorch", "CuPy"], lambda x: x[x > 0])
    yield "Select `x > 0`", (COUNT,), lambda x: ferry.select(x, "x > 0"), rivals
    on_device = cupy.asarray(WINDOW)
    rivals = {
        "CuPy": lambda x: ndimage.correlate(x, on_device, mode="constant"),
        "PyTorch": lambda x: torch.conv2d(x[None, None], torch.from_dlpack(on_device)[None, None], padding=2)[0, 0],
        "JAX": lambda x: sum(jnp.pad(x, 2)[j : j + SIDE, i : i + SIDE] * w for (j, i), w in np.ndenumerate(WINDOW)),
    }
    yield "Correlate, 5 x 5", (SIDE, SIDE), lambda x: ferry.correlate(x, WINDOW, "constant"), rivals
    rivals = {"CuPy": lambda x: ndimage.gaussian_filter(x, 2)}
    yield "Gaussian, sigma 2", (SIDE, SIDE), lambda x: ferry.gaussian_filter(x, 2), rivals
    rivals = dict.fromkeys(["PyTorch", "CuPy", "JAX"], lambda x: x.sum(0))
    yield "Sum", (1000,), ferry.sum, rivals


def permutations(axes: tuple[int, ...]) -> dict[str, Call]:
    return {
        "PyTorch": lambda x: x.permute(axes).contiguous(),
        "CuPy": lambda x: cupy.ascontiguousarray(x.transpose(axes)),
        "JAX": lambda x: x.transpose(axes),
    }


def seconds(call: Callable[[], object]) -> float:
    times = []
    for _ in range(7):
        started = time.perf_counter()
        call()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def timed(library: str, call: Call, x: Any) -> tuple[float, Any]:
    if library == "JAX":
        compiled, x = jax.jit(call), jnp.from_dlpack(x)
        call = lambda x: jax.block_until_ready(compiled(x))  # noqa: E731
    elif library == "CuPy":
        x = cupy.from_dlpack(x)
    result = call(x)
    return seconds(lambda: call(x)), torch.from_dlpack(result[0] if isinstance(result, tuple | list) else result)


def race_launches() -> None:
    own = ferry.Program("FERRY_KERNEL " + SCALE.format("FERRY_GLOBAL", "ferry_global_id(0)"))
    raw = cupy.RawKernel('extern "C" __global__ ' + SCALE.format("", "blockIdx.x * blockDim.x + threadIdx.x"), "scale")
    x, y, a, n = ferry.asarray(np.ones(256, "f4")), cupy.ones(256, "f4"), np.float32(1), np.int32(256)
    turns = range(5000)
    ours = seconds(lambda: any(own.scale(x, 1.0, 256, items=256) for _ in turns)) * 1e3 / len(turns)
    theirs = seconds(lambda: any(raw((1,), (256,), (y, a, n)) for _ in turns)) * 1e3 / len(turns)
    print(f"| A launch of 3 arguments | | {ours:.3g} | | {theirs:.3g} | | {theirs / ours:.2f} |")


def main() -> None:
    print(ferry.device().name)
    print("| Work | Shape | Ferry, ms | PyTorch | CuPy | JAX | Best rival's time over Ferry's |")
    race_launches()
    data = torch.randn(COUNT, device="cuda", generator=torch.Generator("cuda").manual_seed(1))
    for name, shape, call, rivals in races():
        x = data[: int(np.prod(shape))].reshape(shape)
        ours, found = timed("Ferry", call, x)
        times: dict[str, float] = {}
        for library, rival in rivals.items():
            times[library], wanted = timed(library, rival, x)
            is_sum = name.startswith(("Sum", "Correlate", "Gaussian"))
            if len(times) == 1 and (found - wanted).abs().max() > is_sum * 1e-4 * wanted.abs().max():
                raise SystemExit(f"{name}: Ferry's result is not {library}'s.")
        cells = [f"{times[library] * 1e3:.3g}" if library in times else "" for library in ("PyTorch", "CuPy", "JAX")]
        cells = [name, " x ".join(map(str, shape)), f"{ours * 1e3:.3g}", *cells, f"{min(times.values()) / ours:.2f}"]
        print("|", " | ".join(cells), "|", flush=True)
        del found, wanted
        torch.cuda.empty_cache()
        cupy.get_default_memory_pool().free_all_blocks()


if __name__ == "__main__":
    main()
