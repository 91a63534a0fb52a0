"""The hardware check, run by an outsider whose machine has no Octave."""

import importlib
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from outsider import BUILD, ROOT, Outsider, hiding

hardware = importlib.import_module("comparison.hardware")

DOUBLE = BUILD / "tests/cuda-double"
OCTAVE = [*Path("/usr/share").glob("octave"), *Path("/usr/lib").glob("*/octave")]

needs_cuda = unittest.skipUnless(DOUBLE.exists(), "the CUDA plugin is off")
needs_opencl = unittest.skipUnless(
    (BUILD / "lib/arrayport/plugins/opencl.so").exists(), "the OpenCL plugin is off"
)

# These need a GPU. The stand-ins run the program, and the second writes what ncu's CSV looks like.
TOOLS = {
    "compute-sanitizer": 'while [ "$1" != env ]; do shift; done; exec "$@"',
    "ncu": """while [ "$1" != --log-file ]; do shift; done
printf '%s\\n' '==PROF== Connected' '"ID","Block Size","dram__bytes_read.sum"' '"","","byte"' \\
  '"0","(256, 1, 1)","2,000,000"' '"1","(256, 1, 1)","500000"' >"$2"
shift 2; exec "$@"
""",
}


class Bundle(Outsider):
    hidden = hiding(BUILD, ROOT, *OCTAVE)
    bundle: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.bundle = folder / "arrayport-hardware-check"
        subprocess.check_call([ROOT / "scripts/hardware-check", "pack", folder / "bundle.tar.xz"])
        subprocess.check_call(["tar", "xf", "bundle.tar.xz"], cwd=folder)

    def run_bundle(self, options: str, status: int = 0) -> list[dict[str, Any]]:
        self.shell(f"{self.bundle}/run --bits 12 {options}", status)
        lines = (self.home / "hardware-report.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    def page(self) -> str:
        return str(hardware.page(hardware.Report(self.home / "hardware-report.jsonl")))

    def use_the_mock(self) -> None:
        driver = shutil.copytree(DOUBLE, self.home / "driver", symlinks=True)
        for name, script in TOOLS.items():
            (driver / name).write_text(f"#!/bin/sh\n{script}")
            (driver / name).chmod(0o755)
        self.environment["LD_LIBRARY_PATH"] = str(driver)
        self.environment["PATH"] = f"{driver}:{self.environment['PATH']}"

    def test_every_job_gives_octaves_answer_and_a_time(self) -> None:
        rows = self.run_bundle("--device cpu --only '^(fusion|library|arrays|kernels)/' "
                               "workloads idioms kernels")  # fmt: skip
        timed = [row["step"] for row in rows if "plain_milliseconds" in row]
        self.assertEqual(
            timed, [row["step"] for row in rows if "status" in row and "/" in row["step"]]
        )
        self.assertGreater(len(timed), 60)
        self.assertRegex(self.page(), r"\| `kernels/sort` \| [\d.]+ \| [\d.]+ \|")

    def test_loads_no_library_of_the_machines_when_told_to(self) -> None:
        self.environment |= {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(self.home / "loaded")}
        self.run_bundle(
            "--own-libc --device cpu --only 'kit/rules|octave/sweep_indexing' correctness"
        )
        self.assertIn("| `kit/rules` | correctness | passed |", self.page())
        logs = [file.read_text() for file in self.home.glob("loaded.*")]
        (octave,) = (
            log
            for log in logs
            if "calling init: " in log and "liboctinterp" in log and "cpu.so" in log
        )
        # The process was `env` before it became the bundle's loader.
        lines = octave[octave.index(f"calling init: {self.bundle}") :].splitlines()
        loaded = [line.split()[-1] for line in lines if "calling init: " in line]
        self.assertEqual([path for path in loaded if not path.startswith(str(self.bundle))], [])

    def test_each_peer_job_has_a_twin_in_octave(self) -> None:
        python = Path(os.environ["PYTHON_WITH_NUMPY"])
        self.environment["PATH"] = f"{python.parent}:{self.environment['PATH']}"
        rows = self.run_bundle("--device cpu numpy")
        jobs = [row["step"].split("/") for row in rows if "milliseconds" in row]
        self.assertGreater(len(jobs), 30)
        for group, name in jobs:
            idioms = ROOT / f"benchmarks/idioms/{group}.txt"
            if idioms.exists():
                self.assertIn(f"\n{name} | ", idioms.read_text())
            else:
                self.assertTrue((ROOT / f"benchmarks/workloads/{group}/{name}.m").exists(), name)

    def test_a_job_that_runs_out_of_time_keeps_the_sizes_that_it_finished(self) -> None:
        sizes = "12 " + "24 " * 99
        rows = self.run_bundle(f"--device cpu --seconds 8 --bits '{sizes}' --only /sort$ kernels")
        self.assertEqual(rows[-1]["status"], hardware.OUT_OF_TIME)
        self.assertIn(2**12, [row.get("elements") for row in rows])

    def test_a_bad_request_is_named(self) -> None:
        for options, value in [("speeed", "speeed"), ("--bits 13", "13"), ("--device toy", "toy")]:
            self.assertIn(value, self.shell(f"{self.bundle}/run {options}", status=2))

    @needs_cuda
    def test_runs_each_stage_on_cuda(self) -> None:
        self.use_the_mock()
        self.run_bundle("--share 999 --only 'kit/rules|sweep_indexing|/triad|/scan$' "
                        "correctness workloads kernels calibration counters")  # fmt: skip
        page = self.page()
        self.assertIn("on `cuda:0`", page)
        self.assertIn("| `octave/sweep_indexing` | correctness | passed |", page)
        self.assertRegex(page, r"\| copy of 2\^12 doubles \| driver \| [\d.]+ GB/s")
        self.assertRegex(page, r"\| launch and wait \| octave \| [\d.,]+ µs")
        self.assertIn("| `kernels/scan` | 2 | 0 | 2.5 |", page)

    @needs_cuda
    def test_a_failed_check_fails_the_run(self) -> None:
        self.use_the_mock()
        self.environment["CUDA_DOUBLE_FAIL"] = "cuLaunchKernel 1"
        self.run_bundle("--only 'kit/rules|sanitizer/memcheck' correctness", status=1)
        self.assertIn("| `kit/rules` | correctness | failed (1) |", self.page())

    @needs_opencl
    def test_runs_on_opencl(self) -> None:
        self.run_bundle("--device opencl --only 'kit/rules|/triad' correctness workloads counters")
        self.assertRegex(self.page(), r"(?s)on `opencl:0`.*not run: it needs ncu.*`fusion/triad`")

    def test_is_small_enough_to_carry(self) -> None:
        self.assertLess((self.bundle.parent / "bundle.tar.xz").stat().st_size, 55 << 20)

    def test_the_loops_of_small_steps_run(self) -> None:
        self.run_bundle("--device cpu --only '^(small|steps)/' workloads idioms")
        self.assertIn("`steps/pop_last`", self.page())

    def test_one_command_publishes_a_report(self) -> None:
        self.run_bundle("--device cpu --bits '12 14' --only /sort$ kernels")
        publish = [ROOT / "scripts/hardware-check", "publish", "hardware-report.jsonl", "manual"]
        subprocess.check_call(publish, cwd=self.home)
        self.assertEqual((self.home / "manual/hardware.md").read_text(), self.page())
        self.assertIn(">sort<", (self.home / "manual/hardware.svg").read_text())


if __name__ == "__main__":
    unittest.main()
