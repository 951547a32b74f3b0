#!/usr/bin/env python3
"""Runs clang-tidy on the host code of a build, and on the kernels as OpenCL C.

tidy.py BUILD [PATH]...   with paths, only the files under them
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "kernels" / "build"))

import sources  # noqa: E402

NOT_FOR_KERNELS = [
    "bugprone-narrowing-conversions",  # they mix 32-bit and 64-bit arithmetic on purpose
    "bugprone-macro-parentheses",  # their macros take types
    "clang-analyzer-*",  # it follows one item alone, and cannot see what the others write
    "clang-diagnostic-constant-logical-operand",  # a variant's settings are constants
    "misc-unused-parameters",  # what one variant leaves unused, another needs
    "readability-suspicious-call-argument",  # too many of their names end in _bytes
]

# These kernels are compiled at run time, so variants.ini has no values for them.
UNLISTED = {
    "copies": "[cpu_rows]",
    "histogram": "[cpu]\nTYPE = f32",
    "lookup": "[cpu]\nENTRY/INDEX = 3/2",
    "map": "[cpu]\nTYPE = f32\n[gpu]\nTYPE = f32",
    "reduce": "[cpu]\nTYPE/DST/OP/SCANS = f32/f32/SUM/1\n[columns]\nTYPE/DST/OP/SCANS/WIDTH/DEPTH = f32/f32/SUM/1/4/8",
    "select": "[back]\n[cpu]\nTYPE/ELEM = u8/4",
    "sort": "[cpu]\nKEY/VALUE/IS_GPU = 4/4/0\n[finish]\nKEY/VALUE/IS_GPU = 8/8/1\n[scatter]\nKEY/VALUE/IS_GPU = 8/8/1",
    "correlate": "[cpu]\nTYPE/DST = u8/u8",
    "permute": "[cpu]\nELEM/STAGED = 4/0\n[cpu staged]\nELEM/STAGED = 4/1",
}

# The analyzer spends most of its time on the few functions whose paths it cannot exhaust. This is a
# ninth of its usual allowance for each.
ANALYZER_LIMIT = [f"--extra-arg={word}" for word in ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=25000")]

Job = tuple[Path, list[str]]


def host_jobs(build: Path, scratch: Path) -> Iterator[Job]:
    """Each source once, however many programs it is compiled into."""
    entries = json.loads((build / "compile_commands.json").read_bytes())
    commands = {Path(entry["directory"], entry["file"]).resolve(): entry for entry in reversed(entries)}
    (scratch / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    options = ["-p", str(scratch), *ANALYZER_LIMIT]
    return ((path, options) for path in sorted(commands) if not path.is_relative_to(build))


def kernel_jobs(include: Path) -> Iterator[Job]:
    """The first variant of each section of variants.ini, which between them use every header."""
    (include / "ferry").mkdir()
    (include / "ferry/native").symlink_to(ROOT / "kernels/native")
    (include / "ferry/native.h").symlink_to(ROOT / "kernels/native/opencl.h")
    options = ["--checks=-" + ",-".join(NOT_FOR_KERNELS), "--", "-xcl", "-cl-std=CL1.2", "-DFERRY_DEVICE_CODE=1"]
    options += ["-Dmemcpy=__builtin_memcpy", "-Dmemset=__builtin_memset"]
    options += [f"-I{include}", f"-I{ROOT}/include", "-include", "ferry/device.h"]
    for path in [ROOT / "bench/reference.cl", *ROOT.glob("bench/algorithms/*.c")]:
        if '#include "reference.h"' in path.read_text():
            yield path, [*options, f"-I{ROOT}/bench", "-Dfabsf=fabs", "-Drintf=rint"]
    unlisted = [section for item in UNLISTED.items() for section in sources.read_variants(*item)]
    for variant, *_ in sources.sections() + unlisted:
        yield ROOT / f"kernels/{variant.kernel}.c", options + [f"-D{name}={value}" for name, value in variant.defines]


def is_clean(job: Job) -> bool:
    command = ["clang-tidy", "--quiet", str(job[0]), *job[1]]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main(build: str, *wanted: str) -> int:
    roots = [Path(path).resolve() for path in wanted] or [ROOT]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [*host_jobs(Path(build).resolve(), Path(scratch)), *kernel_jobs(Path(scratch))]
        results = list(pool.map(is_clean, (job for job in jobs if any(map(job[0].is_relative_to, roots)))))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
