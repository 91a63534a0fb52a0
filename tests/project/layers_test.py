"""Dependencies point down the layers, and the host and the plugins meet only in the contract."""

import os
import posixpath
import re
import subprocess
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

SDK_HEADERS = ["sdk/include", "sdk/internal"]
HOST_HEADERS = ["host/include", "host/internal", *SDK_HEADERS]
HOST_BASE = ["host/src", *HOST_HEADERS]
UP_TO_THE_GRAPH = [f"host/src/{it}" for it in ("graph", "device", "plan", "loader")] + HOST_BASE
SDK_PARTS = [f"sdk/{it}" for it in ("evaluator", "kernels", "lapack", "options", "reference")]
ALL_OF_THE_SDK = ["sdk", *SDK_PARTS, *SDK_HEADERS]

# What each part may include besides its own files. A file is in the longest part that contains it.
MAY_INCLUDE = {
    "bindings/*": HOST_HEADERS,
    "cli": ["host/src/loader", *HOST_BASE, *ALL_OF_THE_SDK],
    "host/src/c": HOST_BASE,
    "host/src/array": ["host/src/run", *UP_TO_THE_GRAPH],
    "host/src/run": ["sdk/reference", *UP_TO_THE_GRAPH],
    "host/src/graph": UP_TO_THE_GRAPH,
    "host/src/device": ["host/src/plan", "host/src/loader", *HOST_BASE],
    "host/src/plan": HOST_BASE,
    "host/src/loader": HOST_BASE,
    "host/src": HOST_BASE,
    "host/internal": HOST_HEADERS,
    "host/include": ["sdk/include"],
    "plugins/cpu": ALL_OF_THE_SDK,
    "plugins/*": [*SDK_PARTS, "sdk/include"],
    "sdk": ALL_OF_THE_SDK,
    **{part: ["sdk/reference", "sdk/include"] for part in SDK_PARTS},
    "sdk/example": ["sdk/include"],
    "sdk/internal": ["sdk/include"],
    "sdk/include": [],
}
ABOVE_ALL = ["benchmarks", "examples", "tests"]

INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"([^"]+)"|<([^>]+/[^>]+)>)', re.MULTILINE)


def part_of(file: str) -> tuple[str, list[str]]:
    """The folder of the file's part, and what that part may include."""
    for rule in sorted(MAY_INCLUDE, key=len, reverse=True):
        if match := re.match(f"({rule.replace('*', '[^/]+')})/", file):
            return match[1], MAY_INCLUDE[rule]
    return file.partition("/")[0], []


def upward_includes(sources: dict[str, str]) -> Iterator[str]:
    for file, text in sources.items():
        part, below = part_of(file)
        if part in ABOVE_ALL:
            continue
        for name in (quoted or angled for quoted, angled in INCLUDE.findall(text)):
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(file), name))
            on_a_path = [other for other in sources if f"/{other}".endswith(f"/{name}")]
            found = [beside] if beside in sources else on_a_path
            if found and not any(part_of(other)[0] in (part, *below) for other in found):
                yield f"{file} includes {found[0]}"


def links(library: Path, other: Path) -> bool:
    dynamic = subprocess.check_output(["readelf", "--dynamic", library], text=True)
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic)
    return any(Path(name).name.startswith(other.name) for name in needed)


def exports(library: Path) -> list[str]:
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols", str(library)]
    return subprocess.check_output(command, text=True).split()


class Includes(unittest.TestCase):
    def test_point_down(self) -> None:
        folders = {rule.partition("/")[0] for rule in MAY_INCLUDE} | set(ABOVE_ALL)
        sources = {
            file.relative_to(ROOT).as_posix(): file.read_text(errors="replace")
            for folder in folders
            for file in (ROOT / folder).rglob("*")
            if file.suffix in {".c", ".h", ".cpp", ".hpp", ".def", ".inc"}
        }
        self.assertIn("sdk/include/arrayport/provider.h", sources)
        self.assertEqual(list(upward_includes(sources)), [])

    def test_one_that_points_up_or_sideways_is_found(self) -> None:
        for file, spelling, target in [
            ("host/src/device/a.cpp", '"graph/b.hpp"', "host/src/graph/b.hpp"),
            ("host/src/graph/a.cpp", '"../array/b.hpp"', "host/src/array/b.hpp"),
            ("host/src/a.cpp", '"loader/b.hpp"', "host/src/loader/b.hpp"),
            ("host/include/arrayport/a.hpp", '"b.hpp"', "host/src/b.hpp"),
            ("host/include/arrayport/a.hpp", '"arrayport/b.hpp"', "host/internal/arrayport/b.hpp"),
            ("sdk/include/arrayport/a.hpp", '"arrayport/b.hpp"', "sdk/internal/arrayport/b.hpp"),
            ("host/src/array/a.cpp", '"cpu/b.hpp"', "plugins/cpu/b.hpp"),
            ("plugins/cpu/a.cpp", "<arrayport/b.hpp>", "host/include/arrayport/b.hpp"),
            ("plugins/cuda/a.cpp", '"../opencl/b.hpp"', "plugins/opencl/b.hpp"),
            ("bindings/octave/a.cpp", '"loader/b.hpp"', "host/src/loader/b.hpp"),
            ("cli/a.cpp", '"device/b.hpp"', "host/src/device/b.hpp"),
            ("cli/a.cpp", '"b.hpp"', "tests/b.hpp"),
            ("sdk/include/arrayport/a.hpp", '"reference/b.hpp"', "sdk/reference/b.hpp"),
        ]:
            sources = {file: f"#include {spelling}\n", target: ""}
            self.assertEqual(list(upward_includes(sources)), [f"{file} includes {target}"])


class Links(unittest.TestCase):
    def test_the_host_and_the_plugins_meet_only_in_one_symbol(self) -> None:
        host = Path(os.environ["LIBRARIES"]) / "libarrayport.so"
        plugins = list(Path(os.environ["PLUGINS"]).glob("*.so"))
        self.assertTrue(plugins)
        for plugin in plugins:
            with self.subTest(plugin.name):
                self.assertFalse(links(host, plugin))
                self.assertFalse(links(plugin, host))
                self.assertEqual(exports(plugin), ["arrayport_provider"])

    def test_the_host_keeps_its_json_library_to_itself(self) -> None:
        names = exports(Path(os.environ["LIBRARIES"]) / "libarrayport.so")
        self.assertTrue(names)
        self.assertEqual([name for name in names if "5boost4json" in name], [])

    def test_a_link_is_found(self) -> None:
        self.assertTrue(links(Path(os.environ["LINKED"]), Path(os.environ["LINKED_TO"])))


if __name__ == "__main__":
    unittest.main()
