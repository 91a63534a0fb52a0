"""The scripts' choice of a route and of packages, with stand-ins for apt, dpkg and conda."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BOOKWORM = "VERSION_CODENAME=bookworm"


class SetUp(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.tools = self.home / "bin"
        self.tools.mkdir()
        real = "cmp cp dirname env id mkdir realpath rm sed sort touch xargs echo"
        for name in real.split():
            (self.tools / name).symlink_to(shutil.which(name))
        self.stand_in("sudo", 'exec "$@"')
        self.stand_in("apt-get", "case $* in *download*) touch a.deb;; esac")
        self.stand_in("dpkg-deb")
        self.stand_in("dpkg-query")

    def stand_in(self, name, script=""):
        (self.tools / name).write_text(f'#!/bin/sh\necho "{name} $*" >>"$HOME/calls"\n{script}\n')
        (self.tools / name).chmod(0o755)

    def set_up(self, release, then=":"):
        """Returns the calls that were made, and what was printed."""
        (self.home / "release").write_text(f"NAME=Linux\n{release}\n")
        (self.home / "calls").write_text("")
        script = f'source "{ROOT}/scripts/lib/set_up.sh"; set_up product; {then}'
        printed = subprocess.check_output(
            [shutil.which("bash"), "-euc", script],
            env={"HOME": self.home, "PATH": self.tools, "OS_RELEASE": self.home / "release"},
            stderr=subprocess.STDOUT,
            text=True,
        )
        return (self.home / "calls").read_text(), printed

    def test_each_known_release_gets_its_own_boost_and_loses_no_package(self):
        for release, boost in [
            (BOOKWORM, "libboost1.81-dev"),
            ('VERSION_CODENAME="trixie"', "libboost-dev"),
            ("VERSION_CODENAME=noble", "libboost-dev"),
            ("VERSION_CODENAME=wilma\nUBUNTU_CODENAME=noble", "libboost-dev"),
        ]:
            with self.subTest(release):
                calls, _ = self.set_up(release)
                self.assertRegex(calls, f"apt-get .* install .*--no-remove .*cmake .*{boost}")

    def test_an_older_boost_stays_and_the_newer_is_unpacked_once(self):
        self.stand_in("dpkg-query", "case $* in *libboost1.74-dev) echo installed;; esac")
        calls, printed = self.set_up(BOOKWORM, "echo $CMAKE_PREFIX_PATH")
        self.assertIn("download libboost1.81-dev", calls)
        self.assertNotRegex(calls, "install .*boost")
        self.assertIn(f"{self.home}/.local/share/arrayport/boost/usr", printed)
        self.assertNotIn("download", self.set_up(BOOKWORM)[0])

    def test_a_package_that_cannot_be_had_does_not_keep_the_others_out(self):
        self.stand_in("apt-get", "case $* in *libvkfft-dev*) exit 100;; esac")
        calls, printed = self.set_up(BOOKWORM)
        self.assertIn("--no-remove octave\n", calls)
        self.assertIn("could not install libvkfft-dev", printed)

    def test_another_system_gets_a_conda_environment_once(self):
        self.stand_in("micromamba", 'mkdir -p "$HOME/.local/share/arrayport/conda"')
        calls, printed = self.set_up("ID=fedora", "echo $PATH")
        self.assertIn(f"--file {ROOT}/environment.yml", calls)
        self.assertNotIn("apt-get", calls)
        self.assertIn(f"{self.home}/.local/share/arrayport/conda/bin:", printed)
        self.assertEqual(self.set_up("ID=fedora")[0], "")

    def test_a_system_with_neither_is_told_what_to_install(self):
        calls, printed = self.set_up("ID=fedora")
        self.assertEqual(calls, "")
        self.assertRegex(printed, "(?s)conda or micromamba.*cmake.*octave")


if __name__ == "__main__":
    unittest.main()
