"""What a whole Octave process lives through."""

import os
import signal
import subprocess
import tempfile
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PLAIN_OCTAVE = [os.environ["OCTAVE"], "--quiet", "--no-history", "--no-init-file"]
OCTAVE = [*PLAIN_OCTAVE, "--path", os.environ["BINDING"]]
PATIENCE = 240


class OctaveCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def octave(self, program: str, command: list[str] = OCTAVE, **variables: str) -> str:
        """What a program prints. It must end well, and complain of nothing."""
        result = subprocess.run(
            [*command, "--eval", program],
            cwd=self.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
        self.assertEqual((result.returncode, result.stderr), (0, ""), result.stdout)
        return result.stdout.strip()


class Interpreter(OctaveCase):
    def test_ctrl_c_stops_long_work_and_leaves_the_session_usable(self) -> None:
        endless = [
            "while true, y = sin(x) + sum(x); gather(y(1)); end",
            "gather(sum(sum(sin(x - x.'))))",
        ]
        if os.environ["ARRAYPORT_PROVIDER"] == "cpu":  # no other can stop a running kernel
            (self.folder / "spin.m").write_text(
                "function y = spin(y)\n while y > 0, y += 1; end\nend"
            )
            endless.append("gather(arrayfun(@spin, x))")
            endless.append("gather(conv2(reshape(x, 2000, []), reshape(x, 2000, [])))")
        with subprocess.Popen(
            [*OCTAVE, "--interactive", "--no-line-editing"],
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as session:
            watchdog = threading.Timer(PATIENCE, session.kill)
            watchdog.start()
            self.addCleanup(watchdog.cancel)

            def enter(line: str, until: str) -> str:
                assert session.stdin and session.stdout
                print(line, file=session.stdin, flush=True)
                shown = ""
                while until not in shown:
                    shown += (more := session.stdout.readline())
                    self.assertTrue(more, shown)
                return shown

            enter("x = gpuArray(ones(4e6, 1)) * 2; disp ready; fflush(stdout);", "ready")
            for program in endless:
                enter(f"disp started; fflush(stdout); {program}; disp finished", "started")
                time.sleep(0.5)
                session.send_signal(signal.SIGINT)
                shown = enter("printf('sum %d\\n', sum(x)); fflush(stdout);", "sum ")
                self.assertIn("sum 8000000", shown)
                self.assertNotRegex(shown, "finished|error")
        self.assertEqual(session.returncode, 0)

    def test_clearing_and_unloading_with_live_arrays_are_clean(self) -> None:
        program = """
            function keep(), persistent held; held = gpuArray(1:9) + 1; end
            x = gpuArray(1:1e4); y = sqrt(-x); wait(gpuDevice()); z = y + 1; keep();
            clear all;
            reset(gpuDevice());
            assert(arrayport('stats').bytes_in_use, 0);
            x = gpuArray(1:4) + 1;
            clear -f;
            rmpath(getenv('BINDING'));
            disp(sum(x));
            addpath(getenv('BINDING'));
            disp(gather(sum(x + gpuArray(1))));
        """
        self.assertEqual(self.octave(program).split(), ["14", "18"])

    def test_exit_with_live_arrays_is_clean(self) -> None:
        program = """
            function keep(), persistent held; mlock(); held = gpuArray(1:9) + 1; end
            function last(), global g; disp(gather(sum(g))); end
            global g; g = gpuArray(1:4) + 1; keep(); atexit('last');
            x = gpuArray(1:1e6); f = @() x; s.pending = {sqrt(-x)}; sort(x);
            setappdata(0, 'held', x + 1);
            cleanup = onCleanup(@() gather(sum(x)));
            exit(0);
        """
        self.assertEqual(self.octave(program), "14")

    def test_saved_files_open_without_arrayport(self) -> None:
        values = """
            values = {pi, magic(4), single([1.5 2]), [1i 2], single(3i), true, [true false], ...
                      int8([1 2]), uint16(7), int64([3; 4]), zeros(0, 3), ones(2, 3, 2)};
            formats = {'-text', '-binary', '-v6', '-v7', '-zip'};
        """
        nest = """
            s = cell2struct(values, num2cell('a':'l'), 2);
            s.cell = values;
            s.deep = struct('in', {{values}, values{2}});
        """
        self.octave(f"""{values}
            values = cellfun(@(x) gpuArray(x).'.', values(1:end - 1), 'UniformOutput', false);
            values{{end + 1}} = gpuArray.ones(2, 3, 2);
            {nest}
            for format = formats, save(format{{1}}, ['gpu' format{{1}}], '-struct', 's'); end
            x = values{{2}}; z = values{{4}}; save -v4 gpu-v4 x z; save -ascii gpu-ascii x;
            S = gpuArray(sparse([0 2; 3i 0])); nested = {{S.'}};
            for format = formats, save(format{{1}}, ['sparse' format{{1}}], 'S', 'nested'); end
            assert(isa(x, 'gpuArray') && arrayport('stats').fallbacks == 0);
        """)
        check = f"""{values} {nest}
            assert(!exist('gpuArray'));
            for format = formats
              save(format{{1}}, 'plain', '-struct', 's');
              [got, expected] = deal(load(['gpu' format{{1}}]), load('plain'));
              assert(got, expected);
              load(['sparse' format{{1}}]);
              assert({{S, nested{{1}}.'}}, {{sparse([0 2; 3i 0]), sparse([0 2; 3i 0])}});
              assert(structfun(@typeinfo, got, 'UniformOutput', false), ...
                     structfun(@typeinfo, expected, 'UniformOutput', false));
            end
            assert(load('gpu-v4'), struct('x', magic(4), 'z', [1i 2]));
            assert(load('gpu-ascii'), magic(4));
        """
        self.octave(check, PLAIN_OCTAVE)

    def test_a_forked_child_gets_an_error_or_a_working_provider(self) -> None:
        program = """
            function in_child(action)
              child = fork();
              if child == 0
                try, disp(action()); catch failure, disp(failure.identifier); end
                fflush(stdout);
                exit(0);
              end
              [~, status] = waitpid(child);
              assert(status, 0);
            end
            in_child(@() gather(sum(gpuArray(1:4))));
            x = gpuArray(ones(1e6, 1)); gather(sum(x));
            in_child(@() gather(sum(x + 1)));
            in_child(@() gpuArray(1:4));
            in_child(@() numel(evalin('base', 'whos(''x'')')));
            disp(gather(sum(x + 1)));
        """
        shown = self.octave(program).split()
        self.assertEqual(shown[:3], ["10", "arrayport:failed", "arrayport:failed"])
        self.assertEqual(shown[-1], "2000000")


class Memory(OctaveCase):
    def test_a_program_four_times_the_limit_gets_the_right_answer(self) -> None:
        program = """
            parts = arrayfun(@(k) gpuArray(k * ones(2^17, 1)) + 1, 1:32, 'UniformOutput', false);
            wait(gpuDevice());
            assert(cellfun(@(x) gather(mean(x)), parts), 2:33);
            A = reshape(mod(1:1500^2, 17), 1500, 1500);
            G = gpuArray(A);
            assert(isequal(gather(G .* G.' + 1), A .* A.' + 1));
            assert(gather([sum(G, 2).', sum(G(:))]), [sum(A, 2).', sum(A(:))]);
            try, sort(G); catch failure, disp(failure.identifier), disp(failure.message), end
            assert(isequal(gather(G), A));
            counts = arrayport('stats');
            assert(counts.spills > 0 && counts.peak_bytes <= 2^23 && counts.fallbacks == 0);
        """
        self.assertRegex(
            self.octave(program, ARRAYPORT_MEMORY_LIMIT="8MiB"),
            r"^parallel:gpu:array:OOM\n.*asked for 17\.2 MiB, .* free",
        )


class Sizes(OctaveCase):
    def test_impossible_sizes_fail_at_once(self) -> None:
        program = """
            x = gpuArray([1 2; 3 4]);
            for make = {@() zeros(2^40, 2^40, 'gpuArray'), @() rand(2^25, 'gpuArray'), ...
                        @() eye(2^40, 'gpuArray'), @() repmat(x, 2^40, 2^40), ...
                        @() gather(repmat(x, 2^22, 2^22)), @() resize(x, 2^22, 2^22), ...
                        @() subsasgn(x, substruct('()', {2^22, 2^22}), 1)}
              try, make{1}(); catch failure, disp(failure.identifier), end
            end
            assert(gather(x), [1 2; 3 4]);
        """
        shown = self.octave(program).split()
        self.assertEqual(len(shown), 7)
        self.assertLessEqual(set(shown), {"Octave:bad-alloc", "parallel:gpu:array:OOM"})

    def test_a_million_operations_need_no_gather(self) -> None:
        program = """
            x = gpuArray(zeros(8, 1));
            for k = 1:250000, x = -(1 - x * 1) + 2; end
            assert(gather(x), 250000 * ones(8, 1));
            assert(arrayport('stats').peak_bytes < 2^20);
        """
        self.octave(program)


class KernelCache(OctaveCase):
    PROGRAM = """
        telltale = gpuArray(1:4);
        assert(gather(arrayfun(@(telltale) telltale * 2, telltale)), 2:2:8);
        disp(arrayport('stats').compiles);
    """

    def compiles(self, folder: Path) -> int:
        return int(self.octave(self.PROGRAM, ARRAYPORT_CACHE_DIR=str(folder)))

    def test_races_and_damage_cost_only_time_and_no_user_text_is_compiled(self) -> None:
        cache = self.folder / "telltale"
        with ThreadPoolExecutor(8) as pool:
            self.assertGreater(sum(pool.map(self.compiles, [cache] * 8)), 0)
        self.assertEqual(self.compiles(cache), 0)
        for entry in (cache / "kernels").iterdir():
            source = entry.read_bytes().partition(b"\0")[0]
            self.assertIn(b"#define", source)
            self.assertNotIn(b"telltale", source)
            os.truncate(entry, entry.stat().st_size // 2)
        self.assertGreater(self.compiles(cache), 0)
        self.assertGreater(self.compiles(entry / "not a folder"), 0)


if __name__ == "__main__":
    unittest.main()
