#!/usr/bin/env python3
"""Generates the C files that embed kernel text and prebuilt kernels. Meson runs it.

embed.py core OUTPUT DEPFILE                       device.h and the algorithms' source
embed.py native OUTPUT DEPFILE BACKEND             a backend's <ferry/native.h>
embed.py fatbin OUTPUT DEPFILE NVRTC PROGRAMS SM FLAG...   the algorithms' kernels for CUDA
embed.py spirv OUTPUT DEPFILE OCLOC SPIRV_VAL      the algorithms' kernels for Level Zero
embed.py no-prebuilt OUTPUT DEPFILE                an empty table in their place
embed.py keys OUTPUT DEPFILE                       their keys alone, for tests
embed.py module OUTPUT DEPFILE OCLOC SOURCE        one file as SPIR-V, for tests
embed.py find-cuda NVCC                            prints the toolkit's paths
"""

import sys
from pathlib import Path

sys.dont_write_bytecode = True

import fatbin  # noqa: E402
import sources  # noqa: E402
import spirv  # noqa: E402
import tables  # noqa: E402


def generate(job: str, output: Path, arguments: list[str]) -> str:
    if job == "core":
        digests = {name: sources.kernel_digest(name) for name in sources.kernel_sources()}
        return (
            tables.header_table("ferry_device_headers", sources.device_headers())
            + tables.header_table("ferry_kernel_sources", sources.kernel_sources())
            + tables.header_table("ferry_kernel_digests", digests)
        )
    if job == "native":
        return tables.header_table("native_headers", sources.native_headers(arguments[0]))
    if job == "fatbin":
        library, programs, oldest, *flags = arguments
        return fatbin.table(output.with_suffix(".cache"), Path(library), Path(programs), int(oldest), flags)
    if job == "spirv":
        return spirv.table(output.with_suffix(".cache"), Path(arguments[0]), Path(arguments[1]))
    if job == "keys":
        flavours = ["listed", "listed on NVIDIA"]
        rows = "".join(f'{{"{flavours[each.only_nvidia]}", "{each.key}", &code, 1}},\n' for each in sources.variants())
        return f"static const uint64_t code;\nconst ferry_prebuilt listed_variants[] = {{\n{rows}{{0}}}};\n"
    if job == "no-prebuilt":
        return tables.prebuilt_table([])
    sys.exit(__doc__)


def make_name(path: Path) -> str:
    return str(path).replace("$", "$$").replace(" ", "\\ ").replace("#", "\\#")


def main(job: str, *arguments: str) -> None:
    if job == "find-cuda":
        print(*fatbin.find_toolkit(Path(arguments[0])), sep="\n")
        return
    output, depfile = Path(arguments[0]), Path(arguments[1])
    if job == "module":
        source = Path(arguments[3]).resolve()
        output.write_bytes(spirv.compile_text(Path(arguments[2]), source.name, sources.read(source)))
    else:
        output.write_text(tables.PREAMBLE + generate(job, output, list(arguments[2:])), encoding="utf-8")
    inputs = sources.inputs | set(Path(__file__).resolve().parent.glob("*.py"))
    depfile.write_text(f"{make_name(output)}: {' '.join(map(make_name, sorted(inputs)))}\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
