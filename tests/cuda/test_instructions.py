"""Each method of ferry_stage_copy compiles to the loads that it names: test_instructions.py NVRTC FLAG..."""

import re
import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "kernels" / "build"))

import fatbin  # noqa: E402
import sources  # noqa: E402


def wide_loads(method: str, gpu: int) -> set[str]:
    """In the embedded PTX that the driver would choose for this GPU."""
    (variant,) = (each for each in sources.variants() if each.name == f"stage_copy/gpu METHOD={method}")
    arch = max(each for each in fatbin.ptx_archs(variant, oldest=75) if each <= gpu)
    ptx = fatbin.ptx_for(Path(sys.argv[1]), sys.argv[2:], variant, arch).decode()
    return set(re.findall(r"ld\.global\.v4|cp\.async\.cg|cp\.async\.bulk", ptx))


class Instructions(unittest.TestCase):
    def test_each_method(self) -> None:
        self.assertEqual(wide_loads("SCALAR", 90), set())
        self.assertEqual(wide_loads("VECTOR", 90), {"ld.global.v4"})
        self.assertEqual(wide_loads("ASYNC", 80), {"cp.async.cg"})
        self.assertIn("cp.async.bulk", wide_loads("BULK", 90))

    def test_older_gpus_load_vectors(self) -> None:
        self.assertEqual(wide_loads("ASYNC", 75), {"ld.global.v4"})


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
