"""Programs as people write and start them."""

import os
import subprocess
import unittest
from pathlib import Path

from survival_test import OCTAVE, PLAIN_OCTAVE, OctaveCase

START = Path(__file__).resolve().parents[3] / "scripts/lib/start_program.m"

SCRIPT = """clear all; close all;
x = gpuArray(magic(3));
f = @twice;
disp(gather(sum(arrayfun(@twice, x), 'all')) + f(twice(1)));

function y = twice(x)
  y = same(x) + x;
end

function x = same(x)
end
"""


class Scripts(OctaveCase):
    def start(self, file, **options):
        variables = os.environ | {"PROGRAM_TO_START": str(self.folder / file)}
        output = subprocess.check_output([*OCTAVE, START], env=variables, text=True, **options)
        return output.strip()

    def test_a_script_keeps_its_functions_at_its_end_however_it_is_started(self):
        (self.folder / "program.m").write_text(SCRIPT)
        self.assertEqual(self.start("program.m"), "94")
        for line in [
            "program",
            "run('program.m')",
            "source program.m",
            "evalc('program'); program",
        ]:
            self.assertEqual(self.octave(f"arrayport('matlab-compat'); {line}"), "94")
        (self.folder / "program.m").write_text("arrayport('matlab-compat');\n" + SCRIPT)
        self.assertEqual(self.octave("program"), "94")

    def test_a_script_as_windows_saves_it(self):
        text = ("% café\n" + SCRIPT).replace("\n", "\r\n")
        for name, encoding in [("marked.m", "utf-8-sig"), ("my script.m", "utf-8")]:
            (self.folder / name).write_bytes(text.encode(encoding))
            self.assertEqual(self.start(name), "94")

    def test_a_script_in_utf16_is_refused_with_the_cause(self):
        (self.folder / "wide.m").write_bytes(SCRIPT.encode("utf-16"))
        with self.assertRaises(subprocess.CalledProcessError) as refusal:
            self.start("wide.m", stderr=subprocess.STDOUT)
        self.assertRegex(refusal.exception.output, "wide.m: .*UTF-16.*save it as UTF-8")

    def test_a_function_file_is_called(self):
        (self.folder / "main.m").write_text("% About it.\nfunction main()\n disp(5)\nend\n")
        self.assertEqual(self.start("main.m"), "5")

    def test_a_script_in_octaves_style_may_redefine_a_function(self):
        define = "function y = f(), y = {}; end\ndisp(f())\n"
        (self.folder / "program.m").write_text("1;\n" + define.format(1) + define.format(2))
        self.assertEqual(self.start("program.m").split(), ["1", "2"])


class PlainOctave(OctaveCase):
    def test_the_users_own_functions_and_methods_are_still_called(self):
        for file in ["horzcat", "@double/randi", "@double/zeros", "sum"]:
            name = Path(file).name
            own = f"function y = {name}(varargin)\n y = '{name}';\nend\n"
            folder = self.folder / name
            (folder / file).parent.mkdir(parents=True)
            (folder / f"{file}.m").write_text(own)
            program = f"warning off; addpath {name}; y = {name}(1, 2); rmpath {name}; disp(y)"
            self.assertEqual(self.octave(program, PLAIN_OCTAVE), name)
            self.assertEqual(self.octave(program, OCTAVE), name)
            self.assertEqual(self.octave("arrayport('matlab-compat'); " + program), name)


if __name__ == "__main__":
    unittest.main()
