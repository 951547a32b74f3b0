"""The check itself, on edited copies of the headers that the plugin table reaches."""

import shutil
import tempfile
import unittest
from pathlib import Path

from abi import INCLUDE, describe_table, incompatibilities

Edit = tuple[str, str, str]  # a header, a text in it, and what takes its place

GROWTH: list[Edit] = [
    ("plugin.h", "} ferry_plugin;", "void (*later)(ferry_plugin_device *); } ferry_plugin;"),
    ("plugin.h", "} ferry_plugin_launch;", "bool in_padding; size_t later; } ferry_plugin_launch;"),
    ("host/device.h", "} ferry_device_info;", "size_t later; } ferry_device_info;"),
    ("host/image.h", "uint64_t reserved[4];", "uint32_t later, last; uint64_t reserved[3];"),
    ("host/status.h", "} ferry_status;", "FERRY_ERR_LATER } ferry_status;"),
]

# Each with a word that the report must have.
BREAKS: list[tuple[Edit, str]] = [
    (("plugin.h", "    void (*device_close)", "void (*early)(void); void (*device_close)"), "early"),
    (("plugin.h", "(*queue_finish)(ferry_plugin_queue *queue", "(*queue_finish)(ferry_plugin_event *e"), "finish"),
    (("plugin.h", "    void (*graph_destroy)(ferry_plugin_graph *graph);", ""), "graph_destroy"),
    (("plugin.h", "} ferry_plugin_arg;", "size_t later; } ferry_plugin_arg;"), "ferry_plugin_arg"),
    (("host/device.h", "size_t lanes;", "double lanes;"), "lanes"),
    (("host/device.h", "has_f64, has_images", "has_images, has_f64"), "has_f64"),
    (("host/image.h", "uint64_t reserved[3];", "uint64_t reserved[4];"), "ferry_image_desc"),
    (("host/status.h", "FERRY_ERR_INVALID,", "FERRY_ERR_EARLY, FERRY_ERR_INVALID,"), "FERRY_ERR_INVALID"),
    (("host/arg.h", "FERRY_ARG_PTR = 1", "FERRY_ARG_PTR = 2"), "ARG_PTR"),
]


def report_on(edits: list[Edit]) -> str:
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new:
        include = Path(new, "include")
        shutil.copytree(INCLUDE, include)
        for name, text, replacement in edits:
            header = include / "ferry" / name
            assert text in header.read_text(), f"{name} has no '{text}'"
            header.write_text(header.read_text().replace(text, replacement, 1))
        return incompatibilities(describe_table(INCLUDE, Path(old)), describe_table(include, Path(new)))


class Check(unittest.TestCase):
    def test_promised_growth_passes(self) -> None:
        self.assertEqual(report_on(GROWTH), "")

    def test_growth_hides_no_break(self) -> None:
        for edit, word in BREAKS:
            with self.subTest(edit):
                self.assertIn(word, report_on([*GROWTH, edit]))


if __name__ == "__main__":
    unittest.main()
