"""The example that cools a cube."""

import re

from support import ProgramTest, main, run


class Cube(ProgramTest):
    def test_both_ways_agree_with_the_exact_solution(self) -> None:
        for side, steps in (37, 40), (1, 3):
            shown = self.output_of(run("HEAT_3D", str(side), str(steps)))
            library, own = re.findall(r"exact solution is (\S+)", shown)
            self.assertEqual(library, own)
            # Each step rounds seven times, at up to 100 degrees.
            self.assertLess(float(library), (steps * 7 + 4) * 100 * 2**-24)

    def test_mistakes(self) -> None:
        self.assert_refused(run("HEAT_3D", "8"), 2, "Usage")
        self.assert_refused(run("HEAT_3D", "2049", "1"), 2, "from 1 to 2048")
        self.assert_refused(run("HEAT_3D", "8", "1e3"), 2, "STEPS is '1e3'")


if __name__ == "__main__":
    main()
