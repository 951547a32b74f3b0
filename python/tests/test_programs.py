"""Users' kernels, and the manual's examples."""

import re
import tempfile
import unittest
from pathlib import Path

import numpy as np
from support import assert_same, main

import ferry

SOURCE = """
FERRY_KERNEL void scale(FERRY_GLOBAL float *x, float a, uint32_t n)
{
    if (ferry_global_id(0) < n)
        x[ferry_global_id(0)] *= a;
}

typedef struct { int32_t add, times; } step;

FERRY_KERNEL void reverse(FERRY_GLOBAL int32_t *to, FERRY_GLOBAL const int32_t *from, step s, ferry_local_arg room)
{
    FERRY_LOCAL_PTR(int32_t) row = ferry_local_ptr(int32_t, room);
    size_t at = ferry_global_id(1) * 4 + ferry_local_id(0);
    row[ferry_local_id(0)] = from ? from[at] : 0;
    ferry_barrier();
    to[at] = row[3 - ferry_local_id(0)] * s.times + s.add;
}
"""


class Programs(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.program = ferry.Program(SOURCE)

    def test_on_ferrys_arrays(self):
        x = ferry.asarray(np.arange(6, dtype="f4"))
        self.program.scale(x, 2, 5, items=5)
        self.program["scale"](x[4:], np.float32(0.5), np.int64(2), items=np.int64(2))
        assert_same(x, np.array([0, 2, 4, 6, 4, 2.5], "f4"))

    def test_numpys_are_copied_in_and_back(self):
        x = np.arange(6, dtype="f4")
        self.program.scale(x[::-2], 10, 2, items=2)
        np.testing.assert_array_equal(x, [0, 1, 2, 30, 4, 50])

    def test_groups_structs_local_memory_and_null(self):
        x, step = np.arange(8, dtype="i4").reshape(2, 4), np.array([(1, 2)], "i4,i4")[0]
        wanted = x[:, ::-1] * 2 + 1
        self.program.reverse(x, x, step, ferry.Local(16), items=(4, 2), group=(4, 1))
        np.testing.assert_array_equal(x, wanted)
        self.program.reverse(x, None, step.tobytes(), ferry.Local(16), items=(4, 2), group=(4, 1))
        np.testing.assert_array_equal(x, np.ones((2, 4)))

    def test_a_kernel_outlives_its_program(self):
        x = np.ones(1, "f4")
        ferry.Program(SOURCE).scale(x, 3, 1, items=1)
        self.assertEqual(x[0], 3)

    def test_a_file_with_a_header_and_defines(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "base.h").write_text("#define BASE 40\n")
            path = Path(folder, "set.cl")
            path.write_text('#include "base.h"\nFERRY_KERNEL void set(FERRY_GLOBAL int *x) { *x = BASE + MORE; }\n')
            x = ferry.empty((), "i4")
            ferry.Program(path, defines={"MORE": 2}).set(x, items=1)
        self.assertEqual(int(x), 42)

    def test_refusals(self):
        x, scale, words = ferry.empty(4, "f4"), self.program.scale, np.zeros(9, "i4")
        for error, message, call in [
            (ferry.InvalidError, "'x', is a pointer to float.*double", lambda: scale(ferry.empty(4), 1, 4, items=4)),
            (ferry.InvalidError, "'x', is a pointer to float", lambda: scale(np.ones(4, "u1"), 1, 4, items=4)),
            (ferry.InvalidError, "'n'.*cannot hold", lambda: scale(x, 1, -1, items=4)),
            (ferry.InvalidError, "'n'.*cannot hold", lambda: scale(x, 1, 1.5, items=4)),
            (ferry.InvalidError, "takes 3 arguments", lambda: scale(x, items=4)),
            (ferry.LimitError, "200 arguments", lambda: scale(*[1] * 200, items=4)),
            (ferry.InvalidError, "packed", lambda: scale(x[::2], 1, 2, items=2)),
            (ferry.InvalidError, "overlap", lambda: self.program.reverse(words[1:], words, b"", None, items=4)),
            (OverflowError, "too big", lambda: scale(x, 1, 2**70, items=4)),
            (ValueError, "items is -1", lambda: scale(x, 1, 4, items=-1)),
            (TypeError, "cannot take a list", lambda: scale([1.0], 1, 1, items=1)),
            (AttributeError, "scalar", lambda: self.program.scalar),
            (ferry.CompileError, "missing", lambda: ferry.Program("FERRY_KERNEL void k(int a) { a = missing; }")),
        ]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                call()


class Manual(unittest.TestCase):
    def test_its_examples_print_what_their_comments_say(self):
        root = Path(__file__).resolve().parents[2]
        for page in "README.md", "docs/python.md":
            text, printed = (root / page).read_text(encoding="utf-8"), []
            code = "".join(re.findall(r"^```python\n(?!import torch)(.*?)^```", text, re.MULTILINE | re.DOTALL))
            exec(code, {"print": lambda *values, to=printed: to.append(" ".join(map(str, values)))})
            self.assertTrue(printed)
            self.assertEqual(printed, re.findall(r"^print\(.*\) +# (.*)$", code, re.MULTILINE))


if __name__ == "__main__":
    main()
