"""Bundles: made by `ferry compile -o`, and run on the device that FERRY_BACKEND names."""

import json
import os
import struct
from pathlib import Path

from support import ProgramTest, Result, main, run

SOURCE = """#include "my parts/step.h"
#include "my parts/step.h"
FERRY_KERNEL FERRY_GROUP_LIMIT(2 * STEP) void fill(FERRY_GLOBAL float *x, float first, ferry_local_arg space)
{
    FERRY_LOCAL_PTR(float) tile = ferry_local_ptr(float, space);
    tile[ferry_local_id(0)] = first + step(ferry_local_id(0));
    ferry_barrier();
    x[ferry_local_id(0)] = tile[3 - ferry_local_id(0)];
    if (ferry_local_id(0) == 0)
        printf("%s\\n", "printed");
}
"""
HEADER = "#pragma once\n#include <stdint.h>\nFERRY_FUNC float step(uint64_t i) { return STEP * i; }\n"
SHOWN = "printed\n19 16 13 10, 'first', groups of 6\n"


class Bundle(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.source, self.header = self.folder / "fill.cl", self.folder / "my parts/step.h"
        self.bundle = self.folder / "app.ferry"
        self.header.parent.mkdir()
        self.source.write_text(SOURCE)
        self.header.write_text(HEADER)

    def make(self, *options: str | Path) -> Result:
        return run("FERRY", "compile", "-DSTEP=3", "-o", self.bundle, *options, self.source)

    def without_compilers(self) -> dict[str, str]:
        for name in ["libocloc.so", "libnvrtc.so.12", "libnvrtc.so.13"]:
            (self.folder / name).write_text("no library")
        return {"LD_LIBRARY_PATH": f"{self.folder}:{os.environ.get('LD_LIBRARY_PATH', '')}", "FERRY_CACHE_MAX_MB": "0"}

    def test_runs_without_its_sources_or_a_compiler(self) -> None:
        backends = os.environ["COMPILING_BACKENDS"].split()
        made = self.make("--json", *(f"--backend={backend}" for backend in backends))
        targets = json.loads(self.output_of(made))["targets"]
        for backend in set(backends) - {"opencl"}:
            self.assertTrue(any(target.startswith(backend) for target in targets), targets)
        self.source.unlink()
        self.header.unlink()
        for check in "01":
            result = run("RUN_BUNDLE", self.bundle, FERRY_CHECK=check, **self.without_compilers())
            self.assertEqual(self.output_of(result), SHOWN)

    def test_source_serves_a_device_that_no_code_suits(self) -> None:
        self.output_of(self.make("-b", "opencl", "--fast-math"))
        self.assertEqual(self.output_of(run("RUN_BUNDLE", self.bundle)), SHOWN)
        if os.environ["FERRY_BACKEND"] != "opencl":
            self.assert_refused(run("RUN_BUNDLE", self.bundle, **self.without_compilers()), 1, "no compiled code")

    def test_first_format_still_opens(self) -> None:
        self.assertEqual(self.output_of(run("RUN_BUNDLE", Path(__file__).with_name("version_1.ferry"))), SHOWN)

    def test_bad_files_are_named(self) -> None:
        self.output_of(self.make("-b", "opencl"))
        good = self.bundle.read_bytes()
        for cause, bad in [
            ("is empty", b""),
            ("cut short", good[:5]),
            ("cut short", good[:-1]),
            ("too long", good + b"\n"),
            ("checksum", good[:-20] + bytes([good[-20] ^ 1]) + good[-19:]),
            ("newer Ferry", good[:8] + struct.pack("<Q", 2) + good[16:]),
            ("another kind of file", SOURCE.encode()),
        ]:
            self.bundle.write_bytes(bad)
            result = run("RUN_BUNDLE", self.bundle)
            self.assert_refused(result, 1, cause)
            self.assertIn("app.ferry", result.stderr)

    def test_nothing_is_lost(self) -> None:
        self.bundle.write_text("earlier")
        self.assert_refused(self.make("-b", "opencl", "-Dtile=+"), 1, "fill.cl")
        self.assertEqual(self.bundle.read_text(), "earlier")
        self.assert_refused(self.make("-b", "opencl", "-o", self.header), 1, "is a source")
        self.assertEqual(self.header.read_text(), HEADER)
        self.assert_refused(self.make("-b", "opencl", "-o", self.folder / "no/app.ferry"), 1, "cannot write")

    def test_header_and_rule(self) -> None:
        header, rule = self.folder / "3d-fill.h", self.folder / "rule"
        self.assertEqual(self.output_of(self.make("-q", "-b", "opencl", "-o", header, "--depfile", rule)), "")
        self.assertIn("unsigned char _3d_fill[] = {\n70,69,82,82,89,", header.read_text())
        self.output_of(self.make("-b", "opencl", "-o", header.with_suffix(".hpp")))
        self.assertEqual(header.with_suffix(".hpp").read_text(), header.read_text())
        self.assertEqual(rule.read_text(), f"{header}: {self.source} {self.folder}/my\\ parts/step.h\n")


if __name__ == "__main__":
    main()
