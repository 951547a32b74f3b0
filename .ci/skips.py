#!/usr/bin/env python3
"""Fails if a run of `meson test` skipped anything that skips.ini does not expect.

skips.py BUILD
"""

import configparser
import json
import re
import sys
from fnmatch import filter as matching
from fnmatch import fnmatch
from pathlib import Path


def skips_in(result: str, output: str) -> set[str]:
    """What a skipped case needs; else its name; else, for a test that skipped whole, "everything"."""
    needs = set(re.findall(r"^skipped: it needs (.*)\n\[  SKIPPED \] (\S+)$", output, re.MULTILINE))
    names = set(re.findall(r"^\[  SKIPPED \] (\S+)$", output, re.MULTILINE)) - {name for _, name in needs}
    found = {need for need, _ in needs} | names | set(re.findall(r"^OK \((skipped)=", output, re.MULTILINE))
    return found or ({"everything"} if result == "SKIP" else set())


def main(build: str) -> int:
    expected = configparser.ConfigParser(allow_no_value=True, delimiters=["\0"])
    expected.read(Path(__file__).with_name("skips.ini"))
    log = max(Path(build).glob("meson-logs/testlog*.json"), key=lambda path: path.stat().st_mtime)
    unexpected = 0
    for test in map(json.loads, log.read_bytes().splitlines()):
        name = test["name"].split()[-1].split(":")[-1]
        names = (name, f"{Path(build).name}/{name}")
        beds = [bed for bed in expected.sections() if any(matching(names, glob) for glob in bed.split())]
        for skip in sorted(skips_in(test["result"], test.get("stdout", "") + test.get("stderr", ""))):
            if not any(fnmatch(skip.lower(), glob) for bed in beds for glob in expected[bed]):
                print(f"{name} skipped what skips.ini does not expect: {skip}")
                unexpected += 1
    return 1 if unexpected else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
