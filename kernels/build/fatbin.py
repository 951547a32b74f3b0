"""The algorithms' kernels for CUDA: a fatbin for each variant, through the NVRTC that users get."""

import ctypes
import re
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

from sources import Variant, device_headers, native_headers, read, variants
from tables import compile_all, prebuilt_table

# Any other GPU's driver compiles the newest PTX that suits it, and caches the result.
MACHINE_CODE_ARCH = 90


def find_toolkit(nvcc: Path) -> list[Path | int]:
    """The folders of headers and programs, NVRTC and the major version: NVIDIA's, conda's or a distribution's."""
    root = nvcc.resolve().parents[1]
    wanted = {
        "cuda.h": ["include/cuda.h", "targets/*/include/cuda.h"],
        "nvrtc.h": ["include/nvrtc.h", "targets/*/include/nvrtc.h"],
        "libnvrtc.so": ["lib64/libnvrtc.so", "lib/libnvrtc.so", "lib/*-linux-gnu/libnvrtc.so"],
        "fatbinary": ["bin/fatbinary"],
        "ptxas": ["bin/ptxas"],
    }
    found = []
    for name, patterns in wanted.items():
        paths = [path for pattern in patterns for path in root.glob(pattern)]
        if not paths:
            sys.exit(f"the CUDA toolkit in {root} has no {name}")
        found.append(paths[0])
    version = re.search(rb"#define CUDA_VERSION (\d+)", found[0].read_bytes())
    if not version or int(version[1]) < 12000:
        sys.exit(f"the CUDA toolkit in {root} is older than 12.0")
    return [found[0].parent, found[3].parent, found[2], int(version[1]) // 1000]


@cache
def open_nvrtc(library: Path) -> ctypes.CDLL:
    return ctypes.CDLL(str(library))


def c_strings(texts: list[str]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * len(texts))(*(text.encode() for text in texts))


def output(nvrtc: ctypes.CDLL, program: ctypes.c_void_p, what: str) -> bytes:
    size = ctypes.c_size_t()
    getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value)
    getattr(nvrtc, f"nvrtcGet{what}")(program, buffer)
    return buffer.value


def ptx_for(library: Path, flags: list[str], variant: Variant, arch: int) -> bytes:
    nvrtc = open_nvrtc(library)
    headers = device_headers() | native_headers("cuda")
    texts, names = c_strings(list(headers.values())), c_strings(list(headers))
    options = c_strings([f"--gpu-architecture=compute_{arch}", *flags])
    program = ctypes.c_void_p()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), variant.text.encode(), b"kernel.cu", len(headers), texts, names)
    if nvrtc.nvrtcCompileProgram(program, len(options), options) != 0:
        log = output(nvrtc, program, "ProgramLog").decode()
        raise RuntimeError(f"'{variant.name}' does not compile for compute_{arch}:\n{log}")
    ptx = output(nvrtc, program, "PTX")
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return ptx


def ptx_archs(variant: Variant, oldest: int) -> list[int]:
    """The oldest GPUs, the first with cp.async and, if the kernel asks, the first with the bulk copy."""
    return sorted({oldest, 80, 90 if "FERRY_HAS_BULK_COPY" in variant.text else 80})


def compile_one(library: Path, flags: list[str], programs: Path, oldest: int, variant: Variant) -> bytes:
    archs = ptx_archs(variant, oldest)
    images = [f"--image3=kind=ptx,sm={arch},file={arch}.ptx" for arch in archs]
    images.append(f"--image3=kind=elf,sm={MACHINE_CODE_ARCH},file=kernel.cubin")
    with tempfile.TemporaryDirectory() as folder:
        for arch in archs:
            Path(folder, f"{arch}.ptx").write_bytes(ptx_for(library, flags, variant, arch))
        for name, *arguments in (
            ["ptxas", f"--gpu-name=sm_{MACHINE_CODE_ARCH}", "--output-file=kernel.cubin", f"{archs[-1]}.ptx"],
            ["fatbinary", "--64", "--compress-all", "--create=kernel.fatbin", *images],
        ):
            subprocess.run([programs / name, *arguments], cwd=folder, check=True)
        return Path(folder, "kernel.fatbin").read_bytes()


def table(folder: Path, library: Path, programs: Path, oldest: int, flags: list[str]) -> str:
    context = "".join([f"{library.resolve()} {oldest} {flags}", read(Path(__file__)), *native_headers("cuda").values()])
    listed = variants()
    paths = compile_all(folder, context, listed, partial(compile_one, library, flags, programs, oldest))
    return prebuilt_table(("fatbin", variant, path) for variant, path in zip(listed, paths))
