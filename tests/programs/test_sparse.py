"""The conjugate-gradients example, on systems whose solutions are known."""

import gzip

from support import ProgramTest, Result, main, run

BANNER = "%%MatrixMarket matrix coordinate real symmetric\n"
GENERAL = BANNER.replace("symmetric", "general")
SMALL = BANNER + "3 3 5\n1 1 4\n2 1 -1\n2 2 4\n3 2 -1\n3 3 2.5\n"
SMALL_X = [12.5 / 33.5, 16.5 / 33.5, 20 / 33.5]


def vector(values: list[float]) -> str:
    return f"%%MatrixMarket matrix array real general\n{len(values)} 1\n" + "".join(f"{v!r}\n" for v in values)


def string(beads: int) -> str:
    """The second difference, which needs an iteration for every two rows."""
    entries = [f"{i} {i} 2\n" for i in range(1, beads + 1)] + [f"{i + 1} {i} -1\n" for i in range(1, beads)]
    return f"{BANNER}{beads} {beads} {len(entries)}\n" + "".join(entries)


class ConjugateGradients(ProgramTest):
    def attempt(self, a: str | bytes, *options: str, b: str = "") -> Result:
        path = self.folder / "a.mtx"
        path.write_bytes(a.encode() if isinstance(a, str) else a)
        right_side = ["-"] if b else []
        return run("CONJUGATE_GRADIENTS", "-o", self.folder / "x.mtx", *options, path, *right_side, stdin=b)

    def assert_solves(self, result: Result, expected: list[float]) -> None:
        self.output_of(result)
        lines = (self.folder / "x.mtx").read_text().splitlines()
        self.assertEqual(lines[:2], vector(expected).splitlines()[:2])
        for got, wanted in zip(lines[2:], expected, strict=True):
            self.assertAlmostEqual(float(got), wanted, delta=1e-7 * abs(wanted))

    def test_many_batches(self) -> None:
        result = self.attempt(string(200))
        self.assert_solves(result, [i * (201 - i) / 2 for i in range(1, 201)])
        self.assertRegex(result.stdout, "^200 rows, 598 entries: .* after 100 iterations")

    def test_right_sides(self) -> None:
        for scale in 1.0, 0.0, 1e-200, 1e200:
            with self.subTest(scale):
                b = vector([2 * scale, 4 * scale, 5.5 * scale])
                self.assert_solves(self.attempt(SMALL, b=b), [scale, 2 * scale, 3 * scale])

    def test_files_as_people_have_them(self) -> None:
        for name, text in {
            "Windows": "\ufeff" + SMALL.upper().replace("\n", "\r\n"),
            "old Mac, no last end of line": SMALL.replace("\n", "\r").strip(),
            "comments and gaps": SMALL.replace("\n", f"\n%{'-' * 2000}\n\n \t").replace("2.5", "2.5 % the end"),
            "Fortran": SMALL.replace("2.5", "0.25D+01").replace(" -1\n", " -.1+001\n").replace(" 4\n", " 40d-1\n"),
            "upper triangle": SMALL.replace("2 1 -1", "1 2 -1").replace("3 2 -1", "2 3 -1"),
            "general, duplicates": GENERAL + "3 3 8\n3 3 2\n1 2 -1\n2 1 -1\n2 2 4\n2 3 -1\n3 2 -1\n1 1 4\n3 3 .5\n",
            "array": BANNER.replace("coordinate", "array") + "3 3\n4\n-1\n0\n4\n-1\n2.5\n",
        }.items():
            with self.subTest(name):
                self.assert_solves(self.attempt(text), SMALL_X)

    def test_integers_and_patterns(self) -> None:
        self.assert_solves(self.attempt(string(3).replace("real", "integer")), [1.5, 2, 1.5])
        pattern = BANNER.replace("real", "pattern") + "3 3 2\n2 1\n3 2\n"
        self.assert_solves(self.attempt(pattern, "--shift", "3"), [2 / 7, 1 / 7, 2 / 7])
        self.assert_refused(self.attempt(pattern), 1, "not positive definite: entry (1, 1) is 0. --shift")

    def test_bad_files(self) -> None:
        files: dict[str | bytes, str] = {
            "": ":1: the file is empty",
            SMALL.removeprefix(BANNER): ":1: a Matrix Market file begins",
            SMALL.encode("utf-16"): ":1: this is not plain text",
            gzip.compress(SMALL.encode(), mtime=0): ":1: this is not plain text",
            SMALL.replace("real", "complex"): ":1: the values are 'complex'",
            SMALL.replace("symm", "skew-symm"): ":1: the matrix is 'skew-symmetric'",
            SMALL.replace("3 3 5", "3 3"): ":2: expected the numbers of rows, columns and entries",
            SMALL.replace("3 3 5", "3 3 6"): ":7: the file ends after 5 of the 6 entries that line 2",
            SMALL.replace("3 3 5", "3 3 4"): ":7: there is more than the 4 entries",
            SMALL.replace("2 1 -1", "2 0 -1"): ":4: the column is '0'",
            SMALL.replace("2 1 -1", "4 1 -1").replace("\n", "\r\n"): ":4: the row is '4'",
            SMALL.replace("2 1 -1", "2 1"): ":4: expected a row, a column and a value",
            SMALL.replace("2 1 -1", "1 2 -1"): ":6: a symmetric file holds one triangle, and line 4",
            SMALL.replace("2.5", "2,5"): ":7: the value '2,5'",
            SMALL.replace("2.5", "nan"): ":7: the value 'nan'",
            SMALL.replace("2.5", "2" * 2000): ":7: the line has more than 1024",
            SMALL.replace("symmetric", "general"): " is not symmetric: entry (2, 1) is -1, and (1, 2) is 0",
            GENERAL + "2 3 0\n": " is 2 x 3, and must be square",
            BANNER + f"{10**30} {10**30} 1\n": ":2: the number of rows",
            BANNER + "3 3 1000000001\n": ":2: the number of entries",
            BANNER + "3 3 1000000000\n": ":2: the file ends after 0",
            BANNER + "100000000 100000000 1\n1 1 1\n": " is not positive definite: entry (2, 2) is 0",
        }
        for text, cause in files.items():
            with self.subTest(cause):
                self.assert_refused(self.attempt(text), 1, "a.mtx" + cause)
        self.assert_refused(self.attempt(SMALL, b=vector([1, 2])), 1, "is 2 x 1, and must be 3 x 1")
        self.assert_refused(self.attempt(SMALL, "--tolerance", "small"), 2, "--tolerance takes a number")

    def test_what_cannot_be_solved_writes_nothing(self) -> None:
        self.assert_refused(self.attempt(SMALL.replace("-1", "-9")), 1, "not positive definite: iteration 1 ")
        result = self.attempt(string(200), "--iterations", "20")
        self.assert_refused(result, 1, "no convergence")
        self.assertRegex(result.stderr, "after 20 iterations")
        self.assertFalse((self.folder / "x.mtx").exists())


if __name__ == "__main__":
    main()
