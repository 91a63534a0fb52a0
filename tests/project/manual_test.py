"""The manual's examples, as a new user would follow them from an installed tree."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from outsider import BUILD, ROOT, Outsider, install, needs_octave

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MARK = "--- the next command ---"


def blocks(page: Path, languages: str) -> list[str]:
    fenced = rf"^```(?:{languages})\n(.*?)^```$"
    return re.findall(fenced, page.read_text(), re.MULTILINE | re.DOTALL)


def without_indents(text: str) -> str:
    return "\n".join(line.strip() for line in text.splitlines())


def dead_links(root: Path) -> list[str]:
    """The links of the manual under `root` that name no file there, or no heading of it."""
    dead = []
    for page in [*root.glob("*.md"), *root.glob("docs/*.md"), root / "examples/README.md"]:
        prose = re.sub(r"```.*?```|`[^`\n]*\]\([^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                dead.append(f"{page.name}: {name}#{anchor}")
    return dead


def anchors_of(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Examples(Outsider):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.prefix = Path(cls.enterClassContext(tempfile.TemporaryDirectory()), "moved")
        install(cls.prefix)

    def setUp(self) -> None:
        super().setUp()
        self.use(self.prefix)

    def test_commands_print_what_is_shown(self) -> None:
        """A page is one shell. What a command prints is free if none of it is shown."""
        followed = 0
        for page in PAGES:
            session = "".join(blocks(page, "console"))
            steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
            if not (BUILD / "octave").exists():
                steps = [step for step in steps if "octave-cli" not in step[0]]
            with self.subTest(page.name):
                self.setUp()
                script = "".join(f"{command}\necho '{MARK}'\n" for command, _ in steps)
                for (_, shown), text in zip(steps, self.shell(script).split(MARK), strict=False):
                    self.assert_like(text, shown or "...")
                    followed += 1
        self.assertGreater(followed, 10)

    @needs_octave
    def test_octave_code_runs(self) -> None:
        path = "--path $PREFIX/lib*/arrayport/octave --path $PREFIX/share/arrayport/examples"
        pages = {page.name: code for page in PAGES if (code := "".join(blocks(page, "matlab")))}
        self.assertIn("gpuarray.md", pages)
        for name, code in pages.items():
            with self.subTest(name):
                self.octave(code, path)

    @needs_octave
    def test_the_tutorial_keeps_its_answer_and_loses_its_waits(self) -> None:
        versions = [(ROOT / "examples/tutorial/coral.m").read_text()]
        for diff in blocks(ROOT / "docs/tutorial.md", "diff"):
            lines = diff.splitlines(keepends=True)
            old, new = ("".join(x[1:] for x in lines if x[0] != other) for other in "+-")
            self.assertIn(old, versions[-1])
            versions.append(versions[-1].replace(old, new))
        answers, waits = set(), []
        for text in versions:
            (self.home / "coral.m").write_text(text.replace("2000", "40"))
            code = "coral; disp(arrayport('stats').waits)"
            printed = self.octave(code, "--path $PREFIX/lib*/arrayport/octave").split()
            answers.add((printed[0], (self.home / "coral.png").read_bytes()))
            waits.append(int(printed[-1]))
        self.assertEqual(len(answers), 1)
        self.assertGreater(waits[1], 100 * waits[-1])

    def test_its_links_hold(self) -> None:
        self.assertEqual(dead_links(self.prefix / "share/arrayport"), [])

    def test_config_files_are_read(self) -> None:
        (text,) = blocks(ROOT / "docs/configuration.md", "jsonc")
        (self.home / "given.json").write_text(text)
        self.assertIn(
            "cuda, opencl:1, cpu", self.shell("ARRAYPORT_CONFIG=given.json arrayport config")
        )

    def test_the_installed_tree_never_names_where_it_was_built(self) -> None:
        files = [file for file in self.prefix.rglob("*") if file.is_file()]
        self.assertIn("libarrayport_c.so.1", [file.name for file in files])
        # A binary may name a source file, for a message. It may not look for one.
        unwanted = f"{BUILD}/(lib|bin|octave)|{self.prefix.with_name('first')}"
        for file in files:
            data = file.read_bytes()
            pattern = unwanted if data.startswith(b"\x7fELF") else f"{unwanted}|{ROOT}/"
            self.assertIsNone(re.search(pattern.encode(), data), file)

    def test_the_installed_headers_need_no_others(self) -> None:
        headers = sorted((self.prefix / "include").rglob("*.h*"))
        (self.home / "all.cpp").write_text("".join(f'#include "{file}"\n' for file in headers))
        used = self.shell("c++ -std=c++20 -I$PREFIX/include -M all.cpp")
        self.assertIn("sdk/plugin.hpp", used)
        self.assertNotRegex(used, "/boost/|/dlpack/|/octave")


class Text(unittest.TestCase):
    def test_code_is_quoted_from_files_that_are_built(self) -> None:
        sources = [
            without_indents(file.read_text())
            for folder in ("examples", "sdk/example", "sdk/include", "tests/project")
            for file in (ROOT / folder).rglob("*")
            if file.suffix in {".c", ".h", ".cpp", ".hpp", ".m", ".py", ".txt"}
        ]
        for page in PAGES:
            for code in blocks(page, "c|cpp|cmake|octave|python"):
                with self.subTest(page.name, code=code):
                    self.assertTrue(any(without_indents(code) in text for text in sources))

    def test_the_table_of_operations_is_current(self) -> None:
        script, library = ROOT / "scripts/lib/operation_table.py", BUILD / "lib/libarrayport_c.so.1"
        written = subprocess.check_output([sys.executable, script, library], text=True)
        self.assertEqual((ROOT / "docs/operations.md").read_text(), written)

    def test_links_and_scripts_exist(self) -> None:
        self.assertEqual(dead_links(ROOT), [])
        for page in PAGES:
            for name in re.findall(r"scripts/[\w/-]*\w(?:\.\w+)?", page.read_text()):
                self.assertTrue((ROOT / name).exists(), f"{page.name}: {name}")


if __name__ == "__main__":
    unittest.main()
