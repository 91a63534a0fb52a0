"""A user who has the driver gets the GPU, wherever CUDA's libraries are, or is told why not."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["BUILD"])
MOCK = BUILD / "tests/cuda-double"
MAJOR = int(os.environ["CUDA_MAJOR"])
LATER = MAJOR + 1  # of which this machine has no library
SITE = "lib/python3.12/site-packages"

slow = unittest.skipUnless(os.environ.get("FULL"), "it installs NVIDIA's packages")


class WithOnlyTheDriver(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(" [a]"))).resolve()
        (self.home / "driver").mkdir()
        (self.home / "driver/libcuda.so.1").symlink_to(MOCK / "libcuda.so.1")
        self.environment = {
            "HOME": str(self.home),
            "PATH": "/usr/bin:/bin",
            "LD_LIBRARY_PATH": str(self.home / "driver"),
            "OCL_ICD_VENDORS": str(self.home / "driver"),
            "CUDA_DOUBLE_DRIVER": str(LATER * 1000),
        }
        self.before = []

    def run_command(self, *words, **more):
        result = subprocess.run(
            [*self.before, *words], env=self.environment | more, capture_output=True, text=True
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result

    def arrayport(self, *words, **more):
        return self.run_command(BUILD / "bin/arrayport", *words, **more)

    def gpu(self, **more):
        providers = json.loads(self.arrayport("devices", "--json", **more).stdout)["providers"]
        return next(one for one in providers if one["name"] == "cuda")["devices"][0]


class Layouts(WithOnlyTheDriver):
    def install(self, folder, builtins=True):
        folder = self.home / folder
        folder.mkdir(parents=True)
        shutil.copy(MOCK / "libnvrtc.so", folder / f"libnvrtc.so.{LATER}")
        if builtins:
            (folder / f"libnvrtc-builtins.so.{LATER}.0").symlink_to(MOCK / "libnvrtc-builtins.so")
        return folder

    def assert_uses(self, folder, **more):
        gpu = self.gpu(**more)
        self.assertEqual((gpu["selected"], gpu["problem"]), (True, ""))
        self.assertEqual(Path(gpu["properties"]["compiler"]).parent.resolve(), folder)

    def test_each_way_to_install_it_is_found(self):
        root = str(self.home / "x")
        for folder, variables in [
            ("x/lib64", {"CUDA_PATH": root}),
            ("x/targets/x86_64-linux/lib", {"CUDA_HOME": root}),
            ("x/lib", {"CONDA_PREFIX": root}),
            (f"x/{SITE}/nvidia/cuda_nvrtc/lib", {"VIRTUAL_ENV": root}),
            (f"x/{SITE}/nvidia/cu13/lib", {"PATH": f"{root}/bin:/usr/bin"}),
            ("x/nvidia/cu13/lib", {"PYTHONPATH": f"/nowhere:{root}"}),
            (f".local/{SITE}/nvidia/cu13/lib", {}),
            (".local/share/arrayport/cuda/nvidia/cu13/lib", {}),
        ]:
            with self.subTest(folder):
                (self.home / "x/bin").mkdir(parents=True, exist_ok=True)
                installed = self.install(folder)
                self.assert_uses(installed, **variables)
                shutil.rmtree(installed)

    def test_a_conda_environment_need_not_be_active(self):
        (self.home / ".conda").mkdir()
        (self.home / ".conda/environments.txt").write_text(f"{self.home}/env\n")
        self.assert_uses(self.install("env/lib"))

    def test_one_that_cannot_compile_is_passed_over(self):
        self.install("broken/lib64", builtins=False)
        sound = self.install("sound/lib")
        self.assert_uses(sound, CUDA_PATH=f"{self.home}/broken", CONDA_PREFIX=str(sound.parent))


class PassedOver(WithOnlyTheDriver):
    def assert_one_warning(self, *parts, **more):
        listing = self.arrayport("devices", **more).stdout
        self.assertIn("* cpu:0", listing)
        texts = [listing]
        if (BUILD / "octave").exists():
            octave = [shutil.which("octave-cli"), "-qH", "--path", BUILD / "octave", "--eval"]
            code = "disp(gather(sum(gpuArray(1:4)))); gpuDevice(1); gpuDeviceTable()"
            result = self.run_command(*octave, code, **more)
            self.assertTrue(result.stdout.startswith("10\n"), result.stdout)
            self.assertEqual(result.stderr.count("warning: arrayport: using cpu:0 in place of"), 1)
            texts += [result.stderr, result.stdout]
        for text in texts:
            for part in parts:
                self.assertIn(part, text)

    def test_a_gpu_with_no_compiler(self):
        self.assert_one_warning("NVRTC", "pip install", "==12.*", CUDA_DOUBLE_CAPABILITY="35")

    def test_a_driver_that_is_too_old(self):
        self.assert_one_warning("driver for CUDA 12 or later", CUDA_DOUBLE_DRIVER="11080")

    def test_a_driver_that_does_not_start(self):
        self.assert_one_warning("kernel module differ", "reboot", CUDA_DOUBLE_FAIL="cuInit 803")

    def test_a_driver_that_crashes(self):
        self.assert_one_warning("crashed", "Segmentation fault", CUDA_DOUBLE_CRASH="1")


@slow
class RealPackages(WithOnlyTheDriver):
    """The real NVRTC must compile, with the toolkit and the system's library cache out of sight."""

    def setUp(self):
        super().setUp()
        self.environment["CUDA_DOUBLE_DRIVER"] = "13000"
        hide = "mount --bind /dev/null /etc/ld.so.cache; mount -t tmpfs none /usr/local"
        self.before = [
            "unshare",
            "--map-root-user",
            "--mount",
            "sh",
            "-ec",
            hide + '; exec "$@"',
            "sh",
        ]
        if subprocess.run([*self.before, "true"], capture_output=True).returncode != 0:
            self.skipTest("there is no private mount namespace here")
        self.assertIn("NVRTC was not found", self.gpu()["problem"])

    def pip(self, requirement):
        folder = self.home / ".local/share/arrayport/cuda"
        subprocess.check_call(
            ["python3", "-m", "pip", "install", "-q", "--target", folder, requirement]
        )
        return folder

    def assert_compiles(self, root, major, **more):
        gpu = self.gpu(**more)
        self.assertEqual((gpu["selected"], gpu["problem"]), (True, ""))
        self.assertTrue(gpu["properties"]["compiler"].startswith(str(root)), gpu)
        self.assertTrue(gpu["properties"]["compiler_version"].startswith(f"{major}."), gpu)
        # The mock cannot run a real image, so a kernel gets no further than being loaded.
        words = [*self.before, BUILD / "bin/arrayport", "check", "cuda", "--case=map/add/f64*"]
        result = subprocess.run(words, env=self.environment | more, capture_output=True, text=True)
        self.assertIn("cuModuleLoadData", result.stdout, result.stderr)

    def test_pip_and_an_older_nvrtc_for_an_older_gpu(self):
        self.assert_compiles(self.pip("nvidia-cuda-nvrtc==13.0.*"), 13)
        self.assertIn("no longer compiles", self.gpu(CUDA_DOUBLE_CAPABILITY="70")["problem"])
        shutil.move(self.home / ".local/share/arrayport/cuda", self.home / "newer")
        older = self.pip("nvidia-cuda-nvrtc-cu12")
        self.assert_compiles(
            older, 12, CUDA_DOUBLE_CAPABILITY="70", PYTHONPATH=f"{self.home}/newer"
        )

    @unittest.skipUnless(shutil.which("micromamba"), "there is no micromamba")
    def test_conda(self):
        prefix = Path(self.enterContext(tempfile.TemporaryDirectory())) / "cuda"
        create = ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "cuda-nvrtc=13"]
        subprocess.check_call(create)
        self.assert_compiles(prefix, 13, CONDA_PREFIX=str(prefix))


class Building(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def configure(self):
        off = [f"-DARRAYPORT_{part}=OFF" for part in ("OCTAVE", "OPENCL", "MPI")]
        words = ["cmake", "-GNinja", "-S", ROOT, "-B", self.folder / "build", *off]
        words += [
            f"-DARRAYPORT_CUDA_ROOT={self.folder}",
            "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON",
        ]
        return subprocess.check_output(words, stderr=subprocess.STDOUT, text=True)

    def test_a_toolkit_that_is_too_old_turns_the_plugin_off(self):
        (self.folder / "include").mkdir()
        (self.folder / "include/cuda.h").write_text("#define CUDA_VERSION 11080\n")
        self.assertIn(f"the CUDA plugin is off: {self.folder} has CUDA 11", self.configure())

    @slow
    def test_the_plugin_builds_from_the_wheels_that_the_scripts_install(self):
        script = f'source "{ROOT}/scripts/lib/set_up.sh"; install_cuda_wheels "{self.folder}"'
        subprocess.check_call(["bash", "-ec", script])
        self.assertNotIn("CUDA plugin is off", self.configure())
        subprocess.check_call(["ninja", "--quiet", "-C", self.folder / "build", "cuda_plugin"])


if __name__ == "__main__":
    unittest.main()
