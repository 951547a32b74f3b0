"""Programs built as users build them: in C++, and from the first release.

first_release.tar.gz has that release's headers, its README's program, its OpenCL plugin's sources, its plugins.conf,
and the cache folder that the program left.
"""

import os
import shutil
import subprocess
from pathlib import Path

from support import ProgramTest, main

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"
LIBRARY = Path(os.environ["LIBFERRY"])
LINKING = [str(LIBRARY), f"-Wl,-rpath,{LIBRARY.parent}", "-o", "program"]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]


class Users(ProgramTest):
    def call(self, *command: str | Path, **environment: str) -> str:
        result = subprocess.run(
            command, cwd=self.folder, env=os.environ | environment, capture_output=True, encoding="utf-8", check=False
        )
        return self.output_of(result) + result.stderr

    def test_cpp(self) -> None:
        compilers = [name for name in ["g++", "clang++"] if shutil.which(name)]
        self.assertEqual(len(compilers), 2, "this needs g++ and clang")
        for compiler in compilers:
            self.call(compiler, "-std=c++17", *STRICT, f"-I{INCLUDE}", HERE / "wrapper.cpp", *LINKING)
            self.assertEqual(self.call("./program"), "")

    def build_released_program(self, headers: str | Path) -> None:
        self.call("tar", "-xf", HERE / "first_release.tar.gz")
        self.call("cc", "-std=c11", *STRICT, f"-I{headers}", "twice.c", *LINKING)

    def assert_runs(self, **environment: str) -> str:
        shown = self.call("./program", FERRY_CACHE_DIR="cache", FERRY_LOG="debug", **environment)
        self.assertIn("0 2 4 ... 1998", shown)
        return shown

    def test_released_program_and_files(self) -> None:
        for headers in ("include", INCLUDE):
            self.build_released_program(headers)
            self.assert_runs(FERRY_PLUGINS_CONF="plugins.conf")

    def test_released_cache_entry_is_rebuilt(self) -> None:
        self.build_released_program("include")
        (old,) = (self.folder / "cache").iterdir()
        self.assert_runs()
        (new,) = set((self.folder / "cache").iterdir()) - {old}
        new.write_bytes(old.read_bytes())
        self.assertIn("format version 1", self.assert_runs())
        self.assertIn("from the cache entry", self.assert_runs())

    def test_released_plugin(self) -> None:
        self.build_released_program(INCLUDE)
        sources = self.folder.glob("plugin/**/*.c")
        self.call("cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-Iinclude", *sources, "-lOpenCL", "-o", "old.so")
        (self.folder / "old.conf").write_text("[old]\nlibrary = ./old.so\n")
        settings = {"FERRY_PLUGINS_CONF": "old.conf", "FERRY_BACKEND": "old"}
        self.assertIn("chose old:0", self.assert_runs(**settings))
        settings["POCL_WORK_GROUP_SPECIALIZATION"] = "0"
        algorithms = ["reduce/float_sums_are_close", "map/with_sixteen_operands"]
        launches = ["typed/any_number", "typed/other_types", "kernel_group/"]
        for tuning, topics in {"cpu": algorithms + launches, "gpu": algorithms}.items():
            self.call(os.environ["CONFORMANCE"], "--level", "small", *topics, FERRY_TUNING=tuning, **settings)


if __name__ == "__main__":
    main()
