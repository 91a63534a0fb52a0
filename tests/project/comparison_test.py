"""The benchmark rejects wrong answers, and reports a missed target as missed."""

import math
import tempfile
import unittest
from pathlib import Path

import numpy as np  # type: ignore[import-not-found]
from comparison.answers import CHUNK, fault_in
from comparison.catalogue import Workload, workloads_of
from comparison.results import Entry, Race, Results, load, save
from comparison.tables import markdown
from comparison.targets import share_of_copy


class Answers(unittest.TestCase):
    def fault(self, actual: object, expected: object, tolerance: float) -> str:
        with tempfile.TemporaryDirectory() as folder:
            files = Path(folder, "actual.npy"), Path(folder, "expected.npy")
            np.save(files[0], actual)
            np.save(files[1], expected)
            return fault_in(*files, tolerance)

    def test_an_answer_within_the_tolerance_is_accepted(self) -> None:
        self.assertEqual(self.fault([3, 4.001], [[3.0, 4.0]], 1e-3), "")
        self.assertEqual(self.fault(np.uint8([199]), np.uint8([200]), 1e-2), "")

    def test_a_wrong_answer_is_rejected(self) -> None:
        for actual in ([3, 4.01], [3, math.nan], [3.0], np.float32([3, 4]), [[3.0, 4.0]] * 2):
            with self.subTest(actual=actual):
                self.assertNotEqual(self.fault(actual, [3.0, 4.0], 1e-3), "")

    def test_the_last_element_of_a_long_answer_counts(self) -> None:
        self.assertNotEqual(self.fault(np.append(np.ones(CHUNK), 2), np.ones(CHUNK + 1), 0), "")


def race(workload: Workload, **seconds: float) -> Race:
    entries = {name: Entry(seconds=[time], peak_bytes=1) for name, time in seconds.items()}
    return Race(workload, entries)


class Targets(unittest.TestCase):
    def setUp(self) -> None:
        self.races = [race(w, octave=20, cpu=1, numpy=9, jax=3) for w in workloads_of("fusion")]

    def verdict(self, bound: str) -> str:
        """The end of the row of the first target on cpu with this bound, from saved results."""
        with tempfile.TemporaryDirectory() as folder:
            save(Results({}, self.races), Path(folder, "results.json"))
            report = markdown(load(Path(folder, "results.json")))
        return report.split(f"| `cpu` | {bound} | ")[1].splitlines()[0].strip("| ")

    def test_one_slow_workload_misses_the_floor_but_not_the_mean(self) -> None:
        self.assertEqual(self.verdict("each ≥ 6x"), "20x | met")
        self.races[-1].entries["cpu"].seconds = [4]
        self.assertEqual(self.verdict("each ≥ 6x"), "5x `triad` | **missed**")
        self.assertEqual(self.verdict("each ≥ 0.8x"), "0.75x `triad` | **missed**")
        self.assertRegex(self.verdict("geometric mean ≥ 15x"), r"\| met$")

    def test_more_memory_than_octave_misses_the_target(self) -> None:
        self.races[-1].entries["cpu"].peak_bytes = 2
        self.assertEqual(self.verdict("each ≤ 1x"), "2x `triad` | **missed**")

    def test_a_wrong_answer_misses_the_target_however_fast(self) -> None:
        self.races[-1].entries["cpu"].problem = "wrong"
        self.assertEqual(self.verdict("each ≥ 6x"), "`triad` failed | **missed**")

    def test_a_peer_with_a_wrong_answer_is_not_the_fastest(self) -> None:
        self.races[0].entries["jax"].problem = "wrong"
        self.assertEqual(self.races[0].fastest_peer(), "numpy")

    def test_a_partial_run_says_so(self) -> None:
        del self.races[1:]
        self.assertIn("only 1 of", self.verdict("each ≥ 6x"))
        self.assertEqual(self.verdict("geometric mean ≥ 5x"), "not measured")

    def test_a_copy_moves_each_input_twice(self) -> None:
        triad = race(Workload("fusion", "triad"), cpu=8, copy=6)
        triad.input_bytes, triad.answer_bytes = 3, 1
        self.assertEqual(share_of_copy(triad, "cpu"), 0.5)


if __name__ == "__main__":
    unittest.main()
