"""The Debian package, the source archive and FetchContent, each in a scratch home."""

import os
import shutil
import subprocess
import unittest

from outsider import BUILD, ROOT, Outsider, needs_octave


class Packaged(Outsider):
    def setUp(self) -> None:
        super().setUp()
        shutil.copy(ROOT / "tests/project/user_program.m", self.home)
        self.environment["ARRAYPORT_PROVIDER"] = "cpu"


class DebianPackage(Packaged):
    @unittest.skipUnless(
        shutil.which("dpkg-shlibdeps") and "CONDA_PREFIX" not in os.environ,
        "this system makes no Debian packages",
    )
    def test_works_where_it_is_unpacked(self) -> None:
        subprocess.check_output([ROOT / "packaging/debian/pack", BUILD, self.home])
        depends = self.shell("dpkg-deb --field *.deb Depends")
        self.assertRegex(depends, "libhwy.*libstdc")
        if (BUILD / "lib/arrayport/plugins/opencl.so").exists():
            self.assertRegex(self.shell("dpkg-deb --field *.deb Recommends"), "clblast.*opencl-icd")
        self.assertNotRegex(depends, "arrayport|boost|cuda|nvidia|mpi|octave")
        self.shell("dpkg-deb --extract *.deb 'un packed'")
        self.use(self.home / "un packed/usr")
        self.assertIn("* cpu:0", self.shell("arrayport devices"))
        self.assertIn("Apache", self.shell('cat "$PREFIX/share/doc/arrayport/copyright"'))
        if (BUILD / "octave").exists():
            # Debian's Octave rebuilds its list of packages when one is installed.
            code = """
                prefix = [getenv('PREFIX') '/share/octave/packages'];
                pkg('prefix', prefix, prefix); pkg('global_list', 'global'); pkg rebuild -global
                pkg load arrayport; user_program
            """
            self.assertEqual(self.octave(code).strip(), "cpu")


@needs_octave
class SourceArchive(Packaged):
    def setUp(self) -> None:
        super().setUp()
        subprocess.check_output([ROOT / "packaging/octave/pack", self.home])
        (self.archive,) = self.home.glob("arrayport-*.tar.gz")
        (self.home / ".octaverc").write_text(
            "pkg prefix ~/packages ~/packages; pkg local_list ~/local; pkg global_list ~/global;"
        )

    def test_has_all_that_its_build_reads(self) -> None:
        self.shell(f"tar -xf {self.archive} --strip-components=1 && make -C src configure")
        self.assertIn("arrayport_octave", self.shell("make -C src/build help"))

    def test_says_what_to_install_if_it_cannot_be_built(self) -> None:
        self.environment["CXX"] = "false"
        printed = self.octave(f"try, pkg install -local {self.archive}, end")
        self.assertRegex(printed, "(?s)CMake Error.*BuildRequires: cmake")

    @unittest.skipUnless("FULL" in os.environ, "building it takes minutes")
    def test_installs_loads_and_uninstalls(self) -> None:
        (self.home / "no-mpi.cmake").write_text("set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)")
        self.environment["CMAKE_TOOLCHAIN_FILE"] = str(self.home / "no-mpi.cmake")
        printed = self.octave(f"pkg install -local {self.archive}")
        self.assertIn("MPI was not found", printed)
        self.assertNotRegex(printed, "error|warning")
        self.assertEqual(self.octave("pkg load arrayport; user_program").strip(), "cpu")
        self.assertIn("cpu:0", self.shell("packages/arrayport-*/bin/arrayport devices"))
        unloaded = """
            pkg load arrayport; x = gpuArray(1:4) + 1; pkg unload arrayport; disp(sum(x))
            pkg load arrayport; disp(gather(sum(x + gpuArray(1))))
        """
        self.assertEqual(self.octave(unloaded).split(), ["14", "18"])
        self.octave("pkg uninstall -local arrayport")
        self.assertEqual(list((self.home / "packages").iterdir()), [])


class FetchContent(Outsider):
    def setUp(self) -> None:
        """The repository has the working tree's files, committed or not."""
        super().setUp()
        for entry in ROOT.iterdir():
            if entry.name[0] != "." and not entry.name.startswith("build") and entry != BUILD:
                copy = shutil.copytree if entry.is_dir() else shutil.copy
                (self.home / "origin").mkdir(exist_ok=True)
                copy(entry, self.home / "origin" / entry.name)
        self.shell("""
            cp -r origin/tests/project/fetcher .
            cd origin && git init --initial-branch main && git add .
            git -c user.name=test -c user.email=test@example.invalid commit --message test
        """)

    def configure(self, options: str) -> None:
        self.shell(f"cmake -S fetcher -B build -DREPOSITORY=file://$HOME/origin {options}")

    def test_the_sdk_alone_builds_a_plugin(self) -> None:
        self.configure("-DONLY_SDK=ON -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON")
        self.shell("cmake --build build")
        check = [f"{BUILD}/bin/arrayport", "check", f"{self.home}/build/plugins/plain.json"]
        self.assertIn(b" 0 failed", subprocess.check_output([*check, "--case", "rule/*"]))

    def test_the_whole_project_serves_a_program(self) -> None:
        """Building it takes minutes, so the default tests only see that it would be built."""
        self.configure("")
        planned = self.shell("ninja -C build -t commands distances")
        self.assertIn("arrayport/plugins/cpu.so", planned)
        if "FULL" in os.environ:
            self.shell("cmake --build build --target distances --parallel $(nproc)")
            self.assertIn("point 2 is 5 away", self.shell("build/distances"))


if __name__ == "__main__":
    unittest.main()
