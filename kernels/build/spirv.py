"""The algorithms' kernels for Level Zero: SPIR-V for each variant, from the compiler that users get.

Drivers must take the block reads, and a module needs doubles only if its kernel works on them. One
that uses lanes is built for 16, and has a flavour of its own.
"""

import re
import subprocess
import tempfile
from array import array
from functools import partial
from pathlib import Path

from sources import Variant, device_headers, native_headers, read, variants
from tables import compile_all, prebuilt_table

OPTIONS = ["-spv_only", "-options", "-cl-std=CL1.2 -I."]
EXTENSIONS = "-cl-ext=+cl_khr_fp64,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+cl_intel_subgroups"
# The guard of Intel's own header, which is slow to parse and adds nothing that these kernels use.
SKIP_INTEL_HEADER = "-D_OPENCL_CTH_"

HEADER_WORDS, VERSION_1_4 = 5, 0x10400
OP_ENTRY_POINT, OP_FUNCTION, OP_VARIABLE = 15, 54, 59


def compile_text(ocloc: Path, name: str, text: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for path, content in (device_headers() | native_headers("level_zero") | {"kernel.cl": text}).items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(content, encoding="utf-8")
        internal = ["-internal_options", f"{EXTENSIONS} {SKIP_INTEL_HEADER}"]
        command = [str(ocloc.resolve()), "-file", "kernel.cl", *OPTIONS, *internal]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        outputs = list(Path(folder).glob("*.spv"))
        if done.returncode != 0 or not outputs:
            raise RuntimeError(f"'{name}' does not compile to SPIR-V:\n{done.stdout}{done.stderr}")
        return outputs[0].read_bytes()


def with_whole_interface(code: bytes) -> bytes:
    """Lists every module-scope variable at the one entry point.

    From version 1.4 on, it must list all that it uses, and ocloc forgets the constants that
    initialise arrays.
    """
    words = array("I", code)
    if words[1] < VERSION_1_4:
        return code
    at, entry, variables = HEADER_WORDS, 0, []
    while (opcode := words[at] & 0xFFFF) != OP_FUNCTION:
        if opcode == OP_ENTRY_POINT:
            entry = at
        elif opcode == OP_VARIABLE:
            variables.append(words[at + 2])
        at += words[at] >> 16
    after_name = code.index(0, 4 * (entry + 3)) // 4 + 1
    words[after_name : entry + (words[entry] >> 16)] = array("I", variables)
    words[entry] = (after_name - entry + len(variables)) << 16 | OP_ENTRY_POINT
    return words.tobytes()


def uses_lanes(variant: Variant) -> bool:
    """Whether it may differ between 1 lane and 16."""
    text = re.sub(r"#if FERRY_LANES >= 32\n.*?\n#e", "", variant.text, flags=re.DOTALL)
    return re.search(r"FERRY_LANES|ferry_lane|ferry_group_(reduce|scan)", text) is not None


def compile_one(ocloc: Path, validator: Path, variant: Variant) -> bytes:
    preface = "#define FERRY_USES_LANES 16\n" if uses_lanes(variant) else ""
    code = with_whole_interface(compile_text(ocloc, variant.name, preface + variant.text))
    done = subprocess.run([validator, "-"], input=code, capture_output=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"the SPIR-V of '{variant.name}' is not valid:\n{done.stderr.decode()}")
    return code


def table(folder: Path, ocloc: Path, validator: Path) -> str:
    compiler = f"{ocloc.resolve()} {ocloc.stat().st_mtime_ns}"
    context = "".join([compiler, read(Path(__file__)), *native_headers("level_zero").values()])
    listed = [each for each in variants() if not each.only_nvidia]
    paths = compile_all(folder, context, listed, partial(compile_one, ocloc, validator))
    flavours = ["spirv, 16 lanes" if uses_lanes(each) else "spirv" for each in listed]
    return prebuilt_table(zip(flavours, listed, paths))
