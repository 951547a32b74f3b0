"""What the tests of the programs share. Meson names each program in an environment variable."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

Result = subprocess.CompletedProcess[str]
SKIP = 77


def run(program: str, *arguments: str | Path, stdin: str = "", **environment: str) -> Result:
    command = [os.environ[program], *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, env=os.environ | environment, capture_output=True, encoding="utf-8", check=False
    )


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def output_of(self, result: Result) -> str:
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def assert_refused(self, result: Result, status: int, cause: str) -> None:
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn(cause, result.stderr)


def main() -> None:
    """Runs the tests on the device that FERRY_BACKEND names, else on the default one, if there is one."""
    info = run("FERRY", "info")
    may_skip = "SKIP_WITHOUT_DEVICE" in os.environ or not os.environ.get("FERRY_BACKEND")
    if info.returncode == 1 and "no device" in info.stdout and may_skip:
        print(info.stderr)
        sys.exit(SKIP)
    unittest.main()
