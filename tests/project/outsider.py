"""A user who has a home folder and a shell, and neither the checkout nor its build folder."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD"])

needs_octave = unittest.skipUnless((BUILD / "octave").exists(), "the Octave binding is off")


def hiding(*folders: Path) -> list[str]:
    """What to put before a command so that it finds these folders empty, if the system allows."""
    mounts = "".join(f"mount -t tmpfs none {shlex.quote(str(f))} && " for f in folders)
    words = ["unshare", "--map-root-user", "--mount", "sh", "-c", mounts + 'exec "$@"', "sh"]
    if subprocess.run([*words, "true"], capture_output=True, check=False).returncode == 0:
        return words
    print("no private mount namespace here, so the checkout stays in sight")
    return []


def install(prefix: Path) -> None:
    """Installs somewhere else, and moves the tree to `prefix`."""
    first = prefix.with_name("first")
    subprocess.check_output(["cmake", "--install", BUILD, "--prefix", first])
    first.rename(prefix)


class Outsider(unittest.TestCase):
    hidden = hiding(BUILD, ROOT)

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        (self.home / ".local/share/octave").mkdir(parents=True)  # for its history
        self.environment = {
            "HOME": str(self.home),
            "PATH": os.environ["PATH"],
            "LC_ALL": "C.UTF-8",
            "CMAKE_GENERATOR": "Ninja",
            "OMP_WAIT_POLICY": "passive",
            "POCL_CACHE_DIR": str(self.home / "pocl"),
        }
        # What the scripts set, where the tools and libraries are not the system's own.
        for name in "CC", "CXX", "CMAKE_PREFIX_PATH", "CONDA_PREFIX", "OCTAVE_HOME":
            if name in os.environ:
                self.environment[name] = os.environ[name]

    def use(self, prefix: Path) -> None:
        self.environment["PREFIX"] = str(prefix)
        self.environment["PATH"] = f"{prefix}/bin:{self.environment['PATH']}"

    def shell(self, script: str, status: int = 0) -> str:
        result = subprocess.run(
            [*self.hidden, "bash", "-ec", script],
            cwd=self.home,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, status, f"{script}\n{result.stdout}")
        return result.stdout

    def octave(self, code: str, options: str = "") -> str:
        return self.shell(f"octave-cli --quiet --no-history {options} --eval {shlex.quote(code)}")

    def assert_like(self, text: str, pattern: str) -> None:
        """In the pattern, ... stands for any text."""
        expression = ".*".join(map(re.escape, pattern.strip().split("...")))
        self.assertTrue(re.fullmatch(expression, text.strip(), re.DOTALL), f"{pattern}\n{text}")
