"""`ferry compile` and `ferry conform`."""

import json
import os
import shutil
from pathlib import Path

from support import ProgramTest, main, run

SOURCE = """#include "parts/shape.h"
#if 0
#include "not_taken.h"
#endif
FERRY_KERNEL void flip(FERRY_GLOBAL float *data, shape of, uint16_t step, ferry_local_arg space)
{
    FERRY_LOCAL_ARRAY(float, tile, TILE);
    tile[ferry_local_id(0)] = data[ferry_local_id(0)];
    ferry_barrier();
    data[ferry_local_id(0)] = tile[of.rows - step - ferry_local_id(0)];
}
FERRY_KERNEL void flip_none(FERRY_GLOBAL float *data) { *data = 0; }
"""

STANDARD_C = """#include <stddef.h>
typedef struct { uint8_t tag; _Alignas(8) float x; _Bool is_set; } item;
_Static_assert(offsetof(item, x) == 8 && _Alignof(item) == 8 && alignof(float) == 4, "layout");
_Static_assert(SIZE_MAX == UINT64_MAX && INTPTR_MIN == INT64_MIN && UINT8_C(200) == 200, "limits");
FERRY_KERNEL void k(FERRY_GLOBAL float *out)
{
    item named = {.tag = 1, .is_set = true}, narrowed = {ferry_local_id(0), ferry_group_id(0)};
    *out = named.x + narrowed.x < HUGE_VALF ? (float)M_SQRT2 : (float)M_E;
}
"""

DOUBTFUL = """FERRY_FUNC int sign(int x) { if (x) return 1; }
FERRY_KERNEL void k(FERRY_GLOBAL int *out) {
    int unset;
    *out = unset + sign(*out);
}
"""


class Compile(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.source = self.folder / "a kernel.c"
        self.source.write_bytes(("\ufeff" + SOURCE.replace("\n", "\r\n")).encode())
        (self.folder / "parts").mkdir()
        (self.folder / "parts/shape.h").write_text('#include "size.h"\ntypedef struct { size rows, cols, z; } shape;')
        (self.folder / "parts/size.h").write_text("typedef uint32_t size;")
        # Meson names the backends whose compilers this build can use.
        self.backends = os.environ["COMPILING_BACKENDS"].split()
        if "opencl" in self.backends and run("FERRY", "info", FERRY_BACKEND="opencl").returncode != 0:
            self.backends.remove("opencl")  # its compiler comes with a device
        self.config = self.folder / "plugins.conf"
        self.config.write_text("".join(f"[{name}]\nenabled = yes\n" for name in [*self.backends, "ghost"]))

    def local_bytes_on(self, backend: str) -> int:
        """Of `flip`. NVIDIA's OpenCL keeps a byte of its own, and then aligns the local argument."""
        if backend != "opencl":
            return 384
        info = json.loads(self.output_of(run("FERRY", "info", "--json", FERRY_BACKEND=backend)))
        (device,) = [d for each in info["backends"] for d in each["devices"] if d["selector"] == info["selected"]]
        return 400 if "NVIDIA" in device["vendor"] else 384

    def test_every_compiler_gives_the_signature_and_the_local_memory(self) -> None:
        result = run("FERRY", "compile", "--json", "-DTILE=96", self.source, FERRY_PLUGINS_CONF=str(self.config))
        *backends, ghost = json.loads(self.output_of(result))["backends"]
        self.assertEqual([backend["name"] for backend in backends], self.backends)
        params = [
            {"name": "data", "kind": "pointer", "type": "float"},
            {"name": "of", "kind": "value", "bytes": 12},
            {"name": "step", "kind": "value", "bytes": 2, "type": "uint16_t"},
            {"name": "space", "kind": "local"},
        ]
        for backend in backends:
            wanted = [
                {"name": "flip", "params": params, "static_local_bytes": self.local_bytes_on(backend["name"])},
                {"name": "flip_none", "params": params[:1], "static_local_bytes": 0},
            ]
            self.assertEqual(sorted(backend["kernels"], key=lambda kernel: kernel["name"]), wanted, backend)
        self.assertEqual(ghost["outcome"], "skipped")
        self.assertIn("libferry_ghost.so", ghost["message"])

    def test_text(self) -> None:
        shown = self.output_of(run("FERRY", "compile", "-b", self.backends[0].upper(), "-D", "TILE=96", self.source))
        size = self.local_bytes_on(self.backends[0])
        self.assertIn(f"flip(pointer, value[12], value[2], local): {size} bytes of static local memory", shown)

    def test_every_compiler_names_the_line_of_a_fault(self) -> None:
        result = run("FERRY", "compile", "--json", self.source, FERRY_PLUGINS_CONF=str(self.config))
        self.assertEqual(result.returncode, 1)
        for backend in json.loads(result.stdout)["backends"][:-1]:
            self.assertEqual(backend["outcome"], "failed")
            self.assertRegex(backend["message"], r"a kernel\.c[:(]7\b.*TILE")

    def backends_on(self, source: str) -> list[dict[str, str]]:
        self.source.write_text(source)
        result = run("FERRY", "compile", "--json", self.source, FERRY_PLUGINS_CONF=str(self.config))
        return list(json.loads(result.stdout)["backends"][:-1])

    def test_every_compiler_takes_standard_c(self) -> None:
        for backend in self.backends_on(STANDARD_C):
            self.assertEqual(backend["outcome"], "compiled", backend)

    def test_every_compiler_refuses_what_is_not_portable(self) -> None:
        for source, cause in [
            ("FERRY_KERNEL void k(bool flag) {}", "bool"),
            ("\nFERRY_CONSTANT int a[9000] = {1}, b[9000] = {1};", r"a kernel\.c[:(]2\b.*65536 bytes"),
            ("FERRY_KERNEL void k(FERRY_GLOBAL int *out) { *out = clz(*out); }", r"\bclz\b"),
        ]:
            for backend in self.backends_on(source):
                self.assertEqual(backend["outcome"], "failed", backend)
                self.assertRegex(backend["message"], cause)

    def test_too_much_static_local_memory_is_named(self) -> None:
        if "cuda" in self.backends:
            self.source.write_text(SOURCE)
            self.assert_refused(run("FERRY", "compile", "-b", "cuda", "-DTILE=99999", self.source), 1, "49152 bytes")

    def test_warnings_are_shown_and_fail_under_werror(self) -> None:
        for backend in self.backends_on(DOUBTFUL):
            self.assertEqual(backend["outcome"], "compiled", backend)
            self.assertRegex(backend["warnings"], r"a kernel\.c[:(]1\b.*return")
            self.assertRegex(backend["warnings"], r"a kernel\.c[:(]4\b.*['\"]unset['\"].*\n +\*out = unset \+")
        shown = run("FERRY", "compile", "-b", self.backends[0], self.source)
        self.assertEqual(shown.returncode, 0)
        self.assertIn("unset", shown.stderr)
        self.assert_refused(run("FERRY", "compile", "--werror", "-b", self.backends[0], self.source), 1, "unset")

    def test_examples_draw_no_warning(self) -> None:
        for example in sorted(Path(__file__).parents[2].glob("examples/*/*.cl")):
            self.output_of(run("FERRY", "compile", "--werror", example, FERRY_PLUGINS_CONF=str(self.config)))

    def test_parameters_that_differ_among_backends_are_refused(self) -> None:
        source = "#ifdef FERRY_HAS_BULK_COPY\n#define T long\n#else\n#define T int\n#endif\nFERRY_KERNEL void k(T x) {}"
        for backend in self.backends_on(source)[1:]:
            self.assertEqual("those that it has on cuda" in backend["message"], self.backends[0] == "cuda", backend)

    def test_mistakes(self) -> None:
        self.assert_refused(run("FERRY", "compile"), 2, "name the file")
        self.assert_refused(run("FERRY", "compile", self.folder / "absent.c"), 1, "absent.c: No such file")
        self.assert_refused(run("FERRY", "compile", self.folder), 1, "Is a directory")
        self.assert_refused(run("FERRY", "compile", "-b", "cdua", self.source), 1, "Did you mean 'cuda'?")
        self.assert_refused(run("FERRY", "compile", "-D", "1x", self.source), 1, "'1x', is not NAME")
        self.config.write_text("[ghost]\nenabled = yes\n")
        self.assert_refused(run("FERRY", "compile", self.source, FERRY_PLUGINS_CONF=str(self.config)), 1, "not checked")
        self.source.write_text(SOURCE, encoding="utf-16")
        self.assert_refused(run("FERRY", "compile", self.source), 1, "UTF-8")


# A stand-in for ferry-conformance, which ends in each way that a real run can.
FAULTY_SUITE = """#!/bin/sh
case $5 in
--list) printf '%s\\n' mixed/good mixed/bad mixed/absent crash/dies silent/none ;;
mixed/)
    printf '%s\\n' '[ RUN      ] mixed/good' '[       OK ] mixed/good' '[ RUN      ] mixed/bad' 'byte 7 differs' \\
        '[  FAILED  ] mixed/bad' '[ RUN      ] mixed/absent' 'skipped: it needs images' '[  SKIPPED ] mixed/absent' \\
        '[  FAILED  ] 1 test(s), listed below:' '[  FAILED  ] mixed/bad'
    exit 1 ;;
crash/) echo '[ RUN      ] crash/dies'; kill -KILL $$ ;;
silent/) echo 'the driver is busy'; exit 1 ;;
esac
"""


class Conform(ProgramTest):
    def test_a_real_topic_passes_and_the_report_names_the_device(self) -> None:
        report = json.loads(self.output_of(run("FERRY", "conform", "--json", "-t", "devices", "--level", "small")))
        (topic,) = report["topics"]
        self.assertGreater(topic["passed"], 0)
        self.assertEqual(topic["failed"], [])
        self.assertIn(f"{report['selector']} {report['device']}", self.output_of(run("FERRY", "info")))

    def test_failures_and_crashes_are_reported_with_their_output(self) -> None:
        libraries = f"{Path(os.environ['FERRY']).parents[1]}:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":")
        os.environ["FERRY_COPY"] = str(shutil.copy(os.environ["FERRY"], self.folder / "ferry"))
        self.assert_refused(run("FERRY_COPY", "conform", LD_LIBRARY_PATH=libraries), 1, "no ferry-conformance")
        (self.folder / "ferry-conformance").write_text(FAULTY_SUITE)
        (self.folder / "ferry-conformance").chmod(0o755)
        result = run("FERRY_COPY", "conform", LD_LIBRARY_PATH=libraries)
        self.assertEqual(result.returncode, 1)
        for part in [
            "failed mixed/bad: byte 7 differs\n",
            "skipped mixed/absent: it needs images\n",
            "failed crash/dies: the process died: Killed\n",
            "failed silent/: the driver is busy\n",
            "\n1 passed, 3 failed, 1 skipped\n",
        ]:
            self.assertIn(part, result.stdout)

    def test_mistakes(self) -> None:
        self.assert_refused(run("FERRY", "conform", "opncl"), 1, "Did you mean 'opencl'?")
        self.assert_refused(run("FERRY", "conform", "--topic", "scam"), 2, "no topic 'scam'")
        self.assert_refused(run("FERRY", "conform", "--level", "huge"), 2, "not 'huge'")
        self.assert_refused(run("FERRY", "conform", "--seed", "-1"), 2, "not '-1'")


if __name__ == "__main__":
    main()
