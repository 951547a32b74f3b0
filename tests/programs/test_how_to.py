"""The examples of docs/how-to.md: each gives the right results, and the message that the page quotes."""

import json
import re
from pathlib import Path

from support import ProgramTest, main, run

PAGE = " ".join((Path(__file__).parents[2] / "docs/how-to.md").read_text(encoding="utf-8").split())


class HowTo(ProgramTest):
    def run_example(self, name: str, *messages: str, **environment: str) -> str:
        result = run(name, **environment)
        output = self.output_of(result)
        self.assertNotRegex(result.stderr, "ferry (warning: FERRY_CHECK|leak):")
        self.assertRegex(output, r"The results on \w+:\d+ are right")
        for message in messages:
            self.assertRegex(output, message)
            self.assertTrue(re.search(message, PAGE), f"the page lacks {message}")
        return output

    def test_struct_pointer(self) -> None:
        self.run_example(
            "STRUCT_POINTER",
            r"FERRY_ERR_INVALID: kernel 'apply': argument 1: the pointer is 0x\w+, which is not Ferry memory: "
            r"it is an ordinary host pointer, or was freed\. Get memory from ferry_alloc or a buffer",
        )

    def test_scratch(self) -> None:
        self.run_example(
            "SCRATCH",
            r"FERRY_ERR_COMPILE: scratch\.cl does not (build|compile)",
            r"scratch\.cl[:(]6\b.*(variable length arrays are not supported|must have a constant value)",
        )

    def test_image_array(self) -> None:
        info = json.loads(run("FERRY", "info", "--json").stdout)
        devices = {device["selector"]: device for backend in info["backends"] for device in backend["devices"]}
        has = devices[info["selected"]]["capabilities"]
        refusal = (
            r"FERRY_ERR_INVALID: kernel 'paint': argument 0, '\w+', is an image array, and the launch passes a 2D image"
        )
        output = self.run_example("IMAGE_ARRAY", *[refusal] * has["images"])
        kinds = 1 + has["host_mem"] + has["shared_mem"]
        lines = (["paint: mark"] * has["images"] + ["raise_all: the first of 240 words is"] * kinds) * kinds
        printed = re.findall(r"^(?:paint|raise_all):.*", output, re.MULTILINE)
        self.assertCountEqual(printed, [f"{line} {mark}" for mark, line in enumerate(lines, 1)])

    def test_sixteen_bytes(self) -> None:
        output = self.run_example(
            "SIXTEEN_BYTES",
            r"FERRY_ERR_INVALID: kernel 'one_access': argument 2, 'space', is local memory \(ferry_arg_local\), "
            r"and the launch passes a pointer\.",
        )
        self.assertEqual(re.findall(r"(\w+) +[\d.]+ us", output), ["one_access", "byte_by_byte", "group_copy"])
        self.assert_refused(run("SIXTEEN_BYTES", "12"), 2, "a multiple of 8")

    def test_table(self) -> None:
        self.run_example(
            "TABLE",
            r"FERRY_ERR_LIMIT: kernel 'look_up' needs \d+ bytes of local memory \(\d+ static \+ \d+ in argument 4 "
            r"\+ \d+ of padding\); \S+ allows \d+\. Use a smaller tile\.",
            r"32 words, stride +1, on \S+ conflict degree 1\b",
            r"512 words, stride +1, on \S+ conflict degree 1\b",
            r"512 words, stride 16, on \S+ conflict degree 16\b",
        )

    def test_table_when_checked(self) -> None:
        self.run_example(
            "TABLE",
            r"FERRY_CHECK: kernel 'look_up', table\.cl:14, group \(0, 0, 0\), item \(0, 0, 0\): ferry_stage: it writes "
            r"2048 bytes of local memory at offset 0, past the end of a local argument or array of 512 bytes\.",
            FERRY_CHECK="1",
            POCL_WORK_GROUP_SPECIALIZATION="0",
        )

    def test_matmul(self) -> None:
        self.run_example(
            "MATMUL", r"FERRY_ERR_INVALID: kernel 'matmul': argument 3, 'n', is a uint32_t .* passes the float \d+\."
        )

    def test_decode(self) -> None:
        self.run_example("DECODE")

    def test_native_benchmark(self) -> None:
        output = self.output_of(run("FERRY_BENCH_NATIVE", "product", "add"))
        self.assertEqual(re.findall(r"(?m)^(\w+) +portable", output), ["product_f16", "product_i4", "add_floats"])
        refused = run("FERRY_BENCH_NATIVE", "produce")
        self.assertEqual(refused.returncode, 2)
        self.assertRegex(refused.stderr, r"(?s)softmax.*'produce' is not")


if __name__ == "__main__":
    main()
