"""Compiles each C block of the README and the manual. docs/architecture.md says how one is marked."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SKIP = 77

BLOCK = re.compile(
    r"(?P<marks>(?:^<!--(?:(?!-->).)*-->\n+)*)^(?P<indent> *)```(?P<language>c|cpp)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
MARK = re.compile(r"<!-- (\w+):(.*?)-->", re.DOTALL)
HOST_HEADERS = ["ferry/ferry.h", "ferry/plugin.h", "inttypes.h", "stdio.h", "stdlib.h", "string.h"]
HOST_PRELUDE = "".join(f"#include <{name}>\n" for name in HOST_HEADERS) + "ferry_device *device; ferry_queue *queue;\n"


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    code: str
    marks: dict[str, str]
    is_cpp: bool

    def inside(self, opening: str = "", closing: str = "") -> str:
        """The code after what is given, so that diagnostics name the page's own lines."""
        return f'{self.marks.get("given", "")}\n{opening}\n#line {self.line} "{self.page.name}"\n{self.code}{closing}\n'


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    return [
        Block(
            page,
            text.count("\n", 0, found.start("code")) + 1,
            found["code"],
            {name: value.strip() for name, value in MARK.findall(found["marks"])},
            found["language"] == "cpp",
        )
        for found in BLOCK.finditer(text)
    ]


def run(folder: Path, *command: str | Path) -> str:
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=True
    ).stdout


def compile_kernel(folder: Path, name: str, text: str) -> None:
    (folder / name).write_text(text, encoding="utf-8")
    run(folder, os.environ["FERRY"], "compile", name)


def compile_host(folder: Path, text: str, *options: str, is_cpp: bool = False) -> None:
    source = folder / ("host.cpp" if is_cpp else "host.c")
    source.write_text(text, encoding="utf-8")
    compiler = ["c++", "-std=c++17"] if is_cpp else [*shlex.split(os.environ["CC"]), "-std=c11"]
    includes = [f"-I{ROOT / path}" for path in ["include", "tests/conformance", "tests/harness"]]
    run(folder, *compiler, "-Wall", "-Werror", *includes, source, *options)


def compile_part(folder: Path, text: str) -> None:
    compile_host(folder, text, "-D_GNU_SOURCE", "-Wno-unused", "-fsyntax-only")


def run_program(folder: Path, block: Block) -> None:
    library = Path(os.environ["LIBFERRY"])
    options = ["-Wextra", str(library), "-lm", f"-Wl,-rpath,{library.parent}", "-o", "program"]
    compile_host(folder, block.inside(), *options, is_cpp=block.is_cpp)
    shown = run(folder, folder / "program")
    if block.marks.get("prints", "") not in shown:
        raise subprocess.CalledProcessError(0, "program", f"it should print '{block.marks['prints']}', not:\n{shown}")


def check(folder: Path, block: Block) -> None:
    if re.search(r"^int main\(", block.code, re.MULTILINE):
        run_program(folder, block)
    elif "kernel" in block.marks:
        opening = f"FERRY_KERNEL void example({block.marks['kernel']}) {{ {block.marks.get('first', '')}"
        compile_kernel(folder, "kernel.c", block.inside(opening, "}"))
    elif re.search(r"^ *FERRY_(KERNEL|FUNC|INLINE) |^ +FERRY_GLOBAL .*;$", block.code, re.MULTILINE):
        compile_kernel(folder, block.marks.get("file", "kernel.c"), block.inside())
    elif re.search(r"^#include", block.code, re.MULTILINE):
        compile_part(folder, block.inside())
    elif re.search(r"^\{$", block.code, re.MULTILINE):
        compile_part(folder, HOST_PRELUDE + block.inside())
    else:
        compile_part(folder, HOST_PRELUDE + block.inside("void example(void) {", "}"))


def count_faults(page: Path) -> int:
    """A page's blocks share a folder, so that a program finds the kernel file before it."""
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        for block in blocks_of(page):
            try:
                check(Path(folder), block)
                print(f"ok: {page.name}:{block.line}", flush=True)
            except subprocess.CalledProcessError as error:
                print(f"FAILED: {page.name}:{block.line}\n{error.output}", flush=True)
                faults += 1
    return faults


def main(*names: str) -> int:
    if subprocess.run([os.environ["FERRY"], "info"], stdout=subprocess.DEVNULL, check=False).returncode != 0:
        return 1 if os.environ.get("FERRY_BACKEND") else SKIP
    pages = [ROOT / name for name in names] or [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    if not any(map(blocks_of, pages)):
        sys.exit("there is no C block to check")
    return min(sum(map(count_faults, pages)), 1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
