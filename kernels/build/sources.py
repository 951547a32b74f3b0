"""The kernels' source files, and the variants of them that the build compiles."""

import configparser
import hashlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "kernels"
STANDARD = "ferry/device/standard.h"

# Every file that was read, for the build system's list of dependencies.
inputs: set[Path] = set()


def read(path: Path) -> str:
    inputs.add(path)
    return path.read_text(encoding="utf-8")


def header_closure(name: str, text: str) -> dict[str, str]:
    """A header and the <ferry/...> ones that it includes, but for <ferry/native.h>."""
    if "__VA_ARGS__" in text:
        raise ValueError(f"{name} has a variadic macro, which NVIDIA's OpenCL refuses")
    headers = {name: text}
    for included in re.findall(r"^#include <(ferry/(?:device|native)/\w+\.h)>", text, re.MULTILINE):
        is_native = included.startswith("ferry/native/")
        path = KERNELS / included.removeprefix("ferry/") if is_native else ROOT / "include" / included
        headers |= header_closure(included, read(path))
    return headers


@cache
def device_headers() -> dict[str, str]:
    headers = [header_closure(name, read(ROOT / "include" / name)) for name in ("ferry/device.h", STANDARD)]
    return headers[0] | headers[1]


@cache
def native_headers(backend: str) -> dict[str, str]:
    return header_closure("ferry/native.h", read(KERNELS / "native" / f"{backend}.h"))


def written_out(path: Path) -> str:
    """A file with its quoted includes in place, so that it needs no others."""
    return re.sub(
        r'^#include "(.+)"$',
        lambda match: written_out((path.parent / match[1]).resolve()),
        read(path),
        flags=re.MULTILINE,
    )


@cache
def kernel_sources() -> dict[str, str]:
    """Each kernel by name: lookup/gpu for lookup/gpu.c."""
    inputs.update([KERNELS, *(folder for folder in KERNELS.iterdir() if folder.is_dir() and folder.name != "build")])
    return {f"{path.parent.name}/{path.stem}": written_out(path) for path in sorted(KERNELS.glob("*/*.c"))}


@cache
def type_rows() -> dict[str, str]:
    """What each type's name stands for in a setting: its row of FERRY_TYPES, from the name on."""
    rows = re.findall(r"ROW\(\w+, \d+, ((\w+),.*?)\)", read(ROOT / "include/ferry/host/base.h"))
    return {name: f"({row})" for row, name in rows}


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


@cache
def kernel_digest(kernel: str) -> str:
    return digest(kernel_sources()[kernel], *device_headers().values())


@dataclass(frozen=True)
class Variant:
    kernel: str
    settings: tuple[tuple[str, str], ...]
    only_nvidia: bool = False

    @property
    def name(self) -> str:
        """As the core asks for it."""
        return " ".join([self.kernel, *(f"{name}={value}" for name, value in self.settings)])

    @property
    def key(self) -> str:
        return f"{kernel_digest(self.kernel)} {self.name}"

    @property
    def defines(self) -> list[tuple[str, str]]:
        return [(name, type_rows().get(value, value)) for name, value in self.settings]

    @property
    def text(self) -> str:
        """What the core would hand to a compiler at run time."""
        defines = "".join(f"#define {name} {value}\n" for name, value in self.defines)
        prelude = "#define FERRY_DEVICE_CODE 1\n#include <ferry/device.h>\n"
        return f'{prelude}{defines}#line 1 "{self.kernel}"\n{kernel_sources()[self.kernel]}'


def read_variants(algorithm: str, text: str) -> Iterator[list[Variant]]:
    """Each section's variants. docs/architecture.md has the format."""
    table = configparser.ConfigParser()
    table.read_string(text)
    for section in table.sections():
        names = "/".join(table[section]).upper().split("/")
        choices = itertools.product(*(values.split() for values in table[section].values()))
        settings = (zip(names, "/".join(values).split("/")) if values else () for values in choices)
        kernel = f"{algorithm}/{section.split()[0]}"
        yield [Variant(kernel, tuple(each), section.endswith("on NVIDIA")) for each in settings]


def sections() -> list[list[Variant]]:
    paths = sorted(KERNELS.glob("*/variants.ini"))
    return [section for path in paths for section in read_variants(path.parent.name, read(path))]


def variants() -> list[Variant]:
    return [variant for section in sections() for variant in section]
