"""The C API and DLPack, through ctypes, with NumPy as the other library and as the oracle."""

import ctypes
import math
import os
import random
import sys
import unittest
from typing import Any

import numpy as np  # type: ignore[import-not-found]
from arrayport import Array, ArrayportError, Runtime
from operation_cases import CASES, OTHERWISE_TESTED, SQUARE, A, S, Sparse

LIBRARY = os.environ["LIBRARY"]
TYPES = "int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64 complex64 complex128"


def layouts(base: Any) -> list[Any]:
    """Views of a 4x5x6 array."""
    flipped = base[::-1, 1:4, ::-2]
    return [base, base.T, base[1:3, ::2], base[2], base[:, 3, 1], base[1, 2, 3, ...], flipped]


class OnARuntime(unittest.TestCase):
    def setUp(self) -> None:
        self.runtime = Runtime(LIBRARY, providers=["cpu"])

    def apply(self, name: str, *inputs: Array, **options: Any) -> Array:
        return self.runtime.apply(name, *inputs, **options)[0]

    def assert_holds(self, x: Array, expected: Any) -> None:
        """Arrays have at least two axes, and no trailing axis of extent 1 after those."""
        shape = [*expected.shape, 1, 1]
        while len(shape) > 2 and shape[-1] == 1:
            shape.pop()
        np.testing.assert_array_equal(np.from_dlpack(x), expected.reshape(shape), strict=True)


class DLPack(OnARuntime):
    def test_every_type_and_layout_makes_the_round_trip(self) -> None:
        for name in TYPES.split():
            for source in [*layouts(np.arange(120).astype(name).reshape(4, 5, 6)), np.ones((0, 3))]:
                with self.subTest(type=name, strides=source.strides):
                    self.assert_holds(self.runtime.array(source), source)

    def test_neither_direction_copies(self) -> None:
        for source in layouts(np.arange(120.0).reshape(4, 5, 6))[:-1]:
            back = np.from_dlpack(self.runtime.array(source))
            self.assertEqual(back.ctypes.data, source.ctypes.data)
        result = self.apply("sin", self.runtime.array(A))
        self.assertTrue(np.shares_memory(np.from_dlpack(result), np.from_dlpack(result)))
        self.assertEqual(self.runtime.report("statistics")["downloads"], 0)

    def test_memory_that_is_not_aligned_is_copied(self) -> None:
        source = np.zeros(81, np.uint8)[1:].view(np.float64)
        source[:] = range(10)
        self.assert_holds(self.apply("negate", self.runtime.array(source)), -source)

    def test_the_source_is_kept_for_as_long_as_it_is_read(self) -> None:
        source = np.arange(1000.0)
        alone = sys.getrefcount(source)
        pending = self.apply("negate", self.runtime.array(source))
        self.assertGreater(sys.getrefcount(source), alone)
        self.assert_holds(pending, -source)
        self.assertEqual(sys.getrefcount(source), alone)

    def test_an_assignment_changes_neither_a_source_nor_an_export(self) -> None:
        source = np.arange(1000.0)
        x = self.runtime.array(source)
        for place in 1, 2, 3:
            head = np.from_dlpack(self.apply("index", x, subscripts=[{"first": 1, "count": 4}]))
            before = head.copy()
            value = self.runtime.array(np.array(-1.0))
            self.runtime.apply("assign", x, value, outputs=0, subscripts=[{"first": place}])
            np.testing.assert_array_equal(head, before)
        self.assert_holds(x, np.r_[-1, -1, -1, source[3:]])
        np.testing.assert_array_equal(source, np.arange(1000.0))

    def test_an_export_outlives_its_runtime_and_memory_pressure(self) -> None:
        runtime = Runtime(LIBRARY, providers=["cpu"], memory_limit="1MiB")
        (first,) = runtime.apply("range", count=30000)
        exported = np.from_dlpack(first)
        others = [runtime.apply("uniform", shape=[30000])[0] for _ in range(8)]
        for other in others:
            runtime.apply("evaluate", other, outputs=0)
        self.assertGreater(runtime.report("statistics")["spills"], 0)
        del runtime, first, other, others
        np.testing.assert_array_equal(exported[0], np.arange(30000.0))

    def test_a_result_has_its_true_type(self) -> None:
        root = self.apply("sqrt", self.runtime.array(np.array([4.0, -9.0])))
        self.assert_holds(root, np.array([2, 3j]))


class AnotherDevice(OnARuntime):
    @unittest.skipUnless("ANOTHER_PROVIDER" in os.environ, "no other provider is named")
    def test_arrays_are_copied_and_survive_a_switch(self) -> None:
        on_cpu = self.runtime.array(A)
        self.runtime.apply("select_device", outputs=0, provider=os.environ["ANOTHER_PROVIDER"])
        self.assertEqual(self.runtime.report("device")["provider"], os.environ["ANOTHER_PROVIDER"])
        source = A.copy()
        alone = sys.getrefcount(source)
        copied = self.runtime.array(source)
        self.assertEqual(sys.getrefcount(source), alone)
        total = self.apply("add", on_cpu, copied)
        self.assert_holds(total, A + A)
        self.assertEqual(self.runtime.report("statistics")["downloads"], 1)
        self.runtime.apply("select_device", outputs=0, provider="cpu", index=0)
        self.assert_holds(total, A + A)


class Views(OnARuntime):
    def view(self, x: Array, shape: list[int], strides: list[int], offset: int) -> Array:
        integers = ctypes.c_int64 * len(shape)
        view = Array(self.runtime)
        layout = ctypes.c_size_t(len(shape)), integers(*shape), integers(*strides)
        start = ctypes.c_int64(offset)
        self.runtime.call("ap_view", x.handle, *layout, start, ctypes.byref(view.handle))
        return view

    def test_a_random_view_is_right_or_out_of_reach(self) -> None:
        draw = random.Random(1)
        refused = 0
        for _ in range(1500):
            source = draw.choice(layouts(np.arange(120.0).reshape(4, 5, 6)))
            x = self.apply(draw.choice(["copy", "abs"]), self.runtime.array(source))
            shape = [draw.randint(1, 4) for _ in range(draw.randint(1, 4))]
            strides = [draw.randint(-7, 7) for _ in shape]
            offset = draw.randrange(source.size)
            places = offset + np.tensordot(strides, np.indices(shape), 1)
            if places.min() >= 0 and places.max() < source.size:
                self.assert_holds(self.view(x, shape, strides, offset), source.ravel("F")[places])
            else:
                refused += 1
                self.assertRaises(ArrayportError, self.view, x, shape, strides, offset)
        self.assertTrue(300 < refused < 1200, refused)


class Operations(OnARuntime):
    def test_every_row_of_the_table_has_a_case(self) -> None:
        tested = {case.name for case in CASES} | set(OTHERWISE_TESTED.split())
        self.assertEqual(set(self.runtime.report("operations")), tested)

    def test_each_gives_numpys_answer_for_each_count_of_results(self) -> None:
        for case in CASES:
            inputs = [self.input(x) for x in case.inputs]
            for outputs in range(1, len(case.results) + 1):
                with self.subTest(case.name, outputs=outputs):
                    results = self.runtime.apply(
                        case.name, *inputs, outputs=outputs, **case.options
                    )
                    for result, expected in zip(results, case.results, strict=False):
                        if self.runtime.report("representation", result)["storage"] == "sparse":
                            result = self.apply("full", result)
                        actual = np.from_dlpack(self.apply("cast", result, type="f64"))
                        self.assertEqual(actual.squeeze().shape, np.squeeze(expected).shape)
                        np.testing.assert_allclose(
                            actual.squeeze(), np.squeeze(expected), 1e-12, 1e-13
                        )

    def input(self, value: Any) -> Array:
        """Older versions of NumPy cannot export booleans."""
        if isinstance(value, Sparse):
            return self.apply("sparse", self.input(value.dense))
        x = np.array(value)
        if x.dtype == bool:
            return self.apply("cast", self.runtime.array(x.astype(float)), type="logical")
        return self.runtime.array(x)

    def test_no_inputs_or_options_can_crash_a_row(self) -> None:
        draw = random.Random(2)
        arrays = [A, A[0], A > 0, 1.0, np.nan, 2j, np.ones((0, 3)), np.ones((2, 2, 2), np.int8)]
        arrays += [S, SQUARE]
        numbers = [0, 1, 2, 3, -1, 63, 2**40, 2**63 - 1, -(2**63), 0.5]
        words = {
            key: [case.options[key] for case in CASES if key in case.options]
            for case in CASES
            for key in case.options
        }
        for name, row in self.runtime.report("operations").items():
            for _ in range(40 if row["results"] else 0):
                inputs = [self.input(draw.choice(arrays)) for _ in row["inputs"]]
                options = {
                    key: draw.choice(
                        [draw.choice(numbers), draw.choices(numbers, k=2)] + 2 * words.get(key, [])
                    )
                    for key in row["options"]
                }
                with self.subTest(name, options=options):
                    try:
                        outputs = draw.randint(1, len(row["results"]))
                        results = self.runtime.apply(name, *inputs, outputs=outputs, **options)
                        self.runtime.apply("evaluate", results[-1], outputs=0)
                    except ArrayportError as error:
                        self.assertNotEqual(error.args[0], 4, error)  # AP_FAILED is our own fault

    def test_factors_multiply_back(self) -> None:
        def factors(name: str, x: Any, outputs: int, **options: str) -> list[Any]:
            results = self.runtime.apply(name, self.input(x), outputs=outputs, **options)
            return [np.from_dlpack(result) for result in results]

        q, r, order = factors("qr", A.T, 3, size="economy", pivoting="columns")
        self.assertEqual((q.shape, order.tolist()), ((3, 2), [[2, 1]]))
        np.testing.assert_allclose(q @ r, A.T[:, ::-1])
        u, values, v = factors("svd", A, 3, size="economy")
        np.testing.assert_allclose(u * values.T @ v.T, A)
        values, vectors = factors("eigen", SQUARE, 2)
        np.testing.assert_allclose(vectors * values.T @ vectors.T, SQUARE)

    def test_a_singular_matrix_is_an_error_unless_the_caller_asks(self) -> None:
        x = self.input(np.ones((2, 2)))
        for name, verdict in ("inverse", 1.0), ("page_inverse", 1.0), ("cholesky", 2.0):
            self.assertRaisesRegex(ArrayportError, name, self.apply, name, x)
            self.assert_holds(self.runtime.apply(name, x, outputs=2)[1], np.array(verdict))

    def test_a_seed_repeats_the_draws(self) -> None:
        def draws() -> list[Any]:
            self.runtime.apply("seed", outputs=0, seed=7)
            made = [self.apply(name, shape=[4000]) for name in ("uniform", "normal")]
            made.append(self.apply("random_integers", shape=[4000], type="u8", low=1, high=3))
            made.append(self.apply("random_permutation", highest=9, count=9))
            return [np.from_dlpack(x).ravel() for x in made]

        uniform, normal, integers, permutation = first = draws()
        np.testing.assert_equal(first, draws())
        self.assertTrue(math.isclose(uniform.mean(), 0.5, abs_tol=0.05))
        self.assertTrue(math.isclose(normal.std(), 1, abs_tol=0.05))
        self.assertEqual(set(integers), {1, 2, 3})
        self.assertEqual(sorted(permutation), list(range(1, 10)))

    def test_a_chain_waits_and_runs_as_one_kernel_of_its_own_runtime(self) -> None:
        other = Runtime(LIBRARY, providers=["cpu"])
        y = self.apply("exp", self.apply("sin", self.runtime.array(A)))
        self.assertEqual(self.runtime.report("representation", y)["residency"], "unknown")
        self.runtime.apply("wait", outputs=0)
        self.runtime.apply("reset", outputs=0)
        self.assertEqual(self.runtime.report("representation", y)["residency"], "device")
        self.assertEqual(
            [r.report("statistics")["launches"] for r in (self.runtime, other)], [1, 0]
        )
        self.runtime.apply("reset_statistics", outputs=0)
        self.assertEqual(self.runtime.report("statistics")["launches"], 0)


if __name__ == "__main__":
    unittest.main()
