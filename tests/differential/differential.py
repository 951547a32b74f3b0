#!/usr/bin/env python3
"""Compares a device's results for random C programs with those of the host's compiler.

The host's build runs under UBSan, so a program that is not fully defined fails as the generator's fault.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True

from generate import CASES, INPUTS, ITEMS, Generator  # noqa: E402

SKIP = 77
HOST = Path(__file__).resolve().with_name("host.c.in")
HOST_FLAGS = ["-std=c11", "-w", "-fsanitize=undefined", "-fno-sanitize-recover=all", "-ffp-contract=off"]


def output_of(command: list[str | Path], given: str = "") -> list[str]:
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{Path(command[0]).name} gave {done.returncode}:\n{done.stderr[:3000]}")
    return done.stdout.split()


def differences(runner: list[str], seed: int, has_f64: bool, folder: Path) -> list[str]:
    generator = Generator(seed, has_f64)
    source, host = folder / "program.c", folder / "host"
    source.write_text(generator.program())
    given = "".join(f"{word:x}\n" for word in generator.inputs())
    counts = [f"-DINPUTS={INPUTS}", f"-DITEMS={ITEMS}", f"-DCASES={CASES}"]
    output_of(["gcc", *HOST_FLAGS, *counts, f"-I{folder}", "-xc", HOST, "-lm", "-o", host])
    wanted = output_of([host], given)
    got = output_of([*runner, source, str(INPUTS), str(ITEMS), str(CASES)], given)
    pairs = enumerate(zip(got, wanted, strict=True))
    return [f"case_{i % CASES} gives {a} for item {i // CASES}, not {b}" for i, (a, b) in pairs if a != b]


def passes(runner: list[str], seed: int, has_f64: bool, keep: Path | None) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        try:
            faults = differences(runner, seed, has_f64, Path(folder))
        except RuntimeError as error:
            faults = [str(error)]
        if faults:
            print(f"seed {seed}:", *faults[:4], sep="\n  ", flush=True)
        if faults and keep:
            (keep / f"program-{seed}.c").write_text(Path(folder, "program.c").read_text())
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", required=True, help="the build's differential-runner")
    parser.add_argument("--through", default="", help="a command that starts the runner, such as 'scripts/bed intel'")
    parser.add_argument("--backend", help="skip if it has no device, unless FERRY_BACKEND names it")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--programs", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the programs that fail")
    asked = parser.parse_args()
    runner = [*shlex.split(asked.through), asked.runner]
    may_be_absent = asked.backend and asked.backend not in os.environ.get("FERRY_BACKEND", "")
    if may_be_absent:
        os.environ["FERRY_BACKEND"] = asked.backend
    os.environ["FERRY_CACHE_MAX_MB"] = "0"
    opened = subprocess.run(runner, capture_output=True, text=True, check=False)
    if opened.returncode != 0:
        print(opened.stderr, end="", file=sys.stderr)
        return SKIP if may_be_absent and opened.returncode == SKIP else 1
    seeds = range(asked.seed, asked.seed + asked.programs)
    with ThreadPoolExecutor(asked.jobs) as pool:
        results = list(pool.map(lambda seed: passes(runner, seed, "has_f64" in opened.stdout, asked.keep), seeds))
    print(f"{sum(results)} of {len(results)} programs agree with the host, in {CASES * ITEMS} results each")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
