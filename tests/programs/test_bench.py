"""ferry-bench and its chart. Nothing here depends on how long anything takes."""

import json
import os
import xml.etree.ElementTree as xml
from typing import Any

from support import ProgramTest, main, run

# The kernels that the table compiles anyway.
CASES = [
    "stage bytes=64K",
    "transpose rows=128 cols=128 elem=4",
    "stencil type=f32 rows=128 cols=128 radius=1 border=clamp",
    "reduce type=f32 count=16K",
    "scan type=u32 count=16K",
    "histogram type=u8 count=64K bins=256",
    "lookup type=u8 count=64K elem=1 entries=256",
]
# With the bytes of their traffic.
FUSED = {
    "map type=u8 count=4K formula=axpy": 3 * 4096,
    "reduce type=f32 count=4K formula=distance": 8 * 4096 + 4,
    "reduce type=f32 count=4K op=argmax": 4 * 4096 + 8,
    "reduce type=f32 count=4K length=33": 124 * (33 * 4 + 4),
    "reduce type=f32 count=4K inner=33": 33 * (124 * 4 + 4),
    "reduce type=f32 count=4K length=4 ragged=random": 4 * (4096 + 1025 + 1024),
    "reduce type=f32 count=4K formula=csr length=32 ragged=power": 4 * (2 * 4096 + 128 + 129 + 128),
    "scan type=f32 count=4K length=1000": 8 * 4000,
    "scan type=f32 count=4K inner=64": 8 * 4096,
    "scan type=bf16 count=4K length=100 ragged=random exclusive=1": 4 * 4096 + 4 * 41,
    "select type=u32 count=4K percent=50": 4 * (4096 + 2048),
    "select count=4K percent=50 elem=1": 2 * 4096 + 2048,
}
QUICK = ["--size", "64K", "--repeats", "1"]


class Bench(ProgramTest):
    def cases_of(self, *arguments: str, stdin: str = "") -> Any:
        return json.loads(self.output_of(run("FERRY_BENCH", "--json", *QUICK, *arguments, stdin=stdin)))["cases"]

    def test_cases_as_words_and_as_lines(self) -> None:
        lines = "\ufeff# a comment\r\n\r\n" + "\r\n".join(f"  {case.upper()} " for case in CASES)
        for cases in self.cases_of(*" ".join(CASES).split()), self.cases_of("-", stdin=lines):
            self.assertEqual([case["case"] for case in cases], CASES)
            self.assertEqual([case["bytes"] for case in cases], [131072] * 3 + [65540, 131072, 67584, 131072])
            self.assertEqual({result["outcome"] for case in cases for result in case["results"]}, {"right"})

    def test_formulas_segments_and_selection(self) -> None:
        cases = self.cases_of(*FUSED)
        self.assertEqual({case["case"]: case["bytes"] for case in cases}, FUSED)
        self.assertEqual({result["outcome"] for case in cases for result in case["results"]}, {"right"})

    def test_one_wrong_byte_is_found_in_every_kernel(self) -> None:
        for which in "first", "last":
            result = run("FERRY_BENCH_SPOILT", "--json", *QUICK, *CASES, *FUSED, SPOIL=which)
            self.assertEqual(result.returncode, 1, result.stderr)
            outcomes = [case["results"][0]["outcome"] for case in json.loads(result.stdout)["cases"]]
            self.assertEqual(outcomes, ["wrong"] * (len(CASES) + len(FUSED)))

    def test_a_sweep_depends_on_its_seed_and_lists_the_worst_first(self) -> None:
        first, again, other = (self.cases_of("sweep", "-n", "64", "-f", "^stage", "--seed", seed) for seed in "112")
        self.assertGreaterEqual(len(first), 3)
        self.assertCountEqual([case["case"] for case in first], [case["case"] for case in again])
        self.assertFalse({case["case"] for case in first} & {case["case"] for case in other})
        shares = [case["results"][0]["share"] for case in first]
        self.assertEqual(shares, sorted(shares))

    def test_sizes(self) -> None:
        cases = self.cases_of("sizes", "--filter", "^copy")
        self.assertEqual([case["case"] for case in cases], [f"copy bytes={size}K" for size in (1, 4, 16, 64)])

    def test_what_a_device_cannot_do_is_skipped(self) -> None:
        (case,) = self.cases_of("stage bytes=4K tile=1G")
        self.assertEqual(case["results"][0]["outcome"], "skipped")
        self.assertIn("tile", case["results"][0]["reason"])

    def test_a_long_row_may_have_a_pitch(self) -> None:
        cases = [
            "stencil type=u16 rows=1 cols=100M src_pitch=201M dst_pitch=201M",
            "transpose rows=1 cols=100M elem=1 src_pitch=101M",
            "transpose rows=100M cols=1 elem=1 dst_pitch=101M",
        ]
        (case,) = self.cases_of("--filter", "^copy", *cases, "copy bytes=4K")
        self.assertEqual(case["case"], "copy bytes=4K")

    def test_mistakes(self) -> None:
        for arguments, cause in {
            "fourier count=4": "'fourier' is not an algorithm",
            "transpose rows=4 cols=4": "needs a value for elem",
            "transpose rows=4 cols=4 elem=4 bins=2": "no setting 'bins'",
            "transpose rows=4 cols=4 elem=4 src_pitch=8": "shorter than its row",
            "transpose rows=1024G cols=1024G elem=4": "no device holds",
            "scan type=u32 count=-1": "'-1' is not a value for count",
            "scan type=u32 count=4 src_offset=1": "multiples",
            "scan type=u32 count=4 length=3 inner=2": "more than count",
            "reduce type=f32 count=4 ragged=power": "need a length",
            "reduce type=f32 count=4 formula=csr": "needs ragged segments",
            "select count=4 percent=50": "takes a type",
            "table --seed 3": "for the sweep",
            "--repeats 0": "--repeats",
            "--filter (": "--filter",
            "--rival nobody": "no rival 'nobody'",
        }.items():
            self.assert_refused(run("FERRY_BENCH", *arguments.split()), 2, cause)
        self.assert_refused(run("FERRY_BENCH", "--filter", "xylophone"), 1, "no case matches")

    def test_chart_keeps_text_as_text(self) -> None:
        saved, chart = self.folder / "report.json", self.folder / "chart.svg"
        self.output_of(run("FERRY_BENCH", *QUICK, "--save", saved, "copy bytes=4K"))
        report = json.loads(saved.read_bytes())
        report["cases"][0]["name"] = "<b> & 'c'"
        report["cases"][0]["results"][0]["share"] = 0.375
        saved.write_text(json.dumps(report), encoding="utf-16")
        self.output_of(run("CHART", saved, chart))
        self.assertLessEqual({"<b> & 'c'", "0.38"}, set(xml.parse(chart).getroot().itertext()))
        self.assert_refused(run("CHART", os.devnull, chart), 1, "not a report")


if __name__ == "__main__":
    main()
