"""The `ferry` command."""

import contextlib
import json
import os
import pty
import subprocess

from support import ProgramTest, main, run


def on_terminal(*arguments: str, **environment: str) -> bytes:
    screen, terminal = pty.openpty()
    settings = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    shown = b""
    with subprocess.Popen([os.environ["FERRY"], *arguments], stdout=terminal, stderr=terminal, env=settings):
        os.close(terminal)
        with contextlib.suppress(OSError):  # how a terminal reports its end
            while text := os.read(screen, 4096):
                shown += text
    os.close(screen)
    return shown


class CommandLine(ProgramTest):
    def test_every_listed_command_has_help(self) -> None:
        listing = self.output_of(run("FERRY", "--help")).split("Commands:\n")[1].split("\n\n")[0]
        names = [line.split()[0] for line in listing.splitlines()]
        self.assertLessEqual({"info", "bench"}, set(names))
        for name in names:
            self.assertIn(f"Usage: ferry {name}", self.output_of(run("FERRY", name, "--help")))
            self.assertIn(f"Usage: ferry {name}", self.output_of(run("FERRY", "help", name)))
            self.assert_refused(run("FERRY", name, "--nonsense"), 2, "--nonsense")

    def test_version(self) -> None:
        self.assertRegex(self.output_of(run("FERRY", "--version")), r"^ferry \d+\.\d+\.\d+\n$")

    def test_mistakes(self) -> None:
        self.assert_refused(run("FERRY"), 2, "Usage:")
        for typed, meant in [("inof", "info"), ("INFO", "info"), ("bnch", "bench"), ("benchmark", "bench")]:
            self.assert_refused(run("FERRY", typed), 2, f"Did you mean '{meant}'?")
        self.assert_refused(run("FERRY", "xylophone"), 2, "no command 'xylophone'\n")
        self.assert_refused(run("FERRY", "info", "extra"), 2, "unexpected argument 'extra'")
        self.assert_refused(run("FERRY", "bench", "--size", "lots"), 2, "--size")
        self.assert_refused(run("FERRY", "bench", "opncl"), 1, "Did you mean 'opencl'?")
        self.assert_refused(run("FERRY", "plan", "--device", "opncl", "--local", "1K"), 1, "Did you mean 'opencl'?")
        self.assert_refused(run("FERRY", "info", FERRY_BACKEND="levelzero"), 1, "Did you mean 'level_zero'?")

    def test_output_that_cannot_be_written_is_a_failure(self) -> None:
        with open("/dev/full", "w") as full:
            command = [os.environ["FERRY"], "--help"]
            result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
        self.assert_refused(result, 1, "cannot write")

    def test_colour_only_on_a_terminal(self) -> None:
        self.assertNotIn("\033", self.output_of(run("FERRY", "info")))
        self.assertIn(b"\033[1m", on_terminal("info"))
        self.assertNotIn(b"\033", on_terminal("info", NO_COLOR="1"))


class Info(ProgramTest):
    def test_json_and_text_describe_the_selected_device(self) -> None:
        info = json.loads(self.output_of(run("FERRY", "info", "--json")))
        devices = {device["selector"]: device for backend in info["backends"] for device in backend["devices"]}
        device = devices[info["selected"]]
        self.assertGreater(device["limits"]["local_bytes"], 0)
        self.assertTrue(device["formats"]["portable"])
        self.assertIn(f"{device['selector']} {device['name']}", self.output_of(run("FERRY", "info")))

    def test_a_missing_plugin_shows_its_reason_as_text(self) -> None:
        config = self.folder / 'a "quoted" \udcff.conf'
        config.write_text("[ghost]\nlibrary = libghost.so\n")
        command = [os.environ["FERRY"], "info", "--json"]
        environment = os.environ | {"FERRY_PLUGINS_CONF": str(config), "FERRY_BACKEND": ""}
        result = subprocess.run(command, env=environment, capture_output=True, check=False)
        self.assertEqual(result.returncode, 1)
        info = json.loads(result.stdout)
        (ghost,) = info["backends"]
        self.assertEqual((info["selected"], ghost["loaded"], ghost["devices"]), (None, False, []))
        self.assertIn("libghost.so", ghost["reason"])
        self.assertIn('a "quoted" ?.conf', ghost["config"])

    def test_a_missing_configuration_is_named(self) -> None:
        self.assert_refused(run("FERRY", "info", FERRY_PLUGINS_CONF=str(self.folder / "absent")), 1, "absent")


class Bench(ProgramTest):
    def test_every_kernel_is_right(self) -> None:
        result = run("FERRY", "bench", "--json", "--size", "64K")
        report = json.loads(self.output_of(result))
        right = {case["kernel"] for case in report["cases"] if case["results"][0]["outcome"] == "right"}
        self.assertEqual(right, {case["kernel"] for case in report["cases"]})
        self.assertLessEqual({"stage", "transpose", "stencil", "map", "reduce", "scan", "histogram", "lookup"}, right)
        self.assertNotIn("[1/", result.stderr)

    def test_progress_on_a_terminal(self) -> None:
        self.assertIn(b"[1/", on_terminal("bench", "--size", "64K"))


if __name__ == "__main__":
    main()
