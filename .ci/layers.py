#!/usr/bin/env python3
"""Fails if the core includes or calls upwards through its layers, or a plugin's files call in a circle."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CORE = ROOT / "core"
LAYERS = ["base", "backend", "device", "memory", "program", "launch", "ops", "modes", "open"]


def code_of(path: Path) -> str:
    return re.sub(r'/\*.*?\*/|(?<!#include )"(?:\\.|[^"\\\n])*"', "", path.read_text(), flags=re.DOTALL)


def uses(folder: Path) -> dict[Path, set[Path]]:
    """For each file, those that it includes or whose functions it names."""
    code = {path: code_of(path) for path in sorted(folder.rglob("*.[ch]"))}
    definition = re.compile(r"^(?!.*\bstatic\b|typedef)\w[^;{}=]*?\b(\w+)\([^;{}]*\)\n\{", re.MULTILINE)
    homes = {name: path for path, text in code.items() for name in definition.findall(text)}
    found = {}
    for path, text in code.items():
        names = re.findall(r'#include "(.+)"', text)
        included = {(base / name).resolve() for name in names for base in (path.parent, folder)} & code.keys()
        called = {homes[word] for word in re.findall(r"\w+", text) if word in homes and path.suffix == ".c"}
        found[path] = (included | called) - {path}
    return found


def layer_of(path: Path) -> int:
    return LAYERS.index(path.relative_to(CORE).parts[0])


def faults() -> Iterator[str]:
    for path, used in uses(CORE).items():
        for other in sorted(used):
            if layer_of(other) > layer_of(path):
                yield f"{path.relative_to(ROOT)} uses {other.relative_to(ROOT)}, of a later layer"
    for plugin in sorted(ROOT.glob("backends/*/plugin.c")):
        try:
            graphlib.TopologicalSorter(uses(plugin.parent)).prepare()
        except graphlib.CycleError as error:
            yield "a circle: " + " <- ".join(str(path.relative_to(ROOT)) for path in error.args[1])


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
