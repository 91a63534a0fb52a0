function test_bounded_memory()
  % What is kept for later must not grow without bound. It runs under a limit of 128 MiB.
  run_each(localfunctions(){:});
end

function transforms_of_many_lengths()
  resident = @() memory().ram_used_octave / 2^20;
  gather(sum(fft(gpuArray(rand(2e5, 1)))));
  before = resident();
  for n = 2e5 + (1:60)
    gather(sum(fft(complex(ones(n, 1, 'gpuArray'), 1))));
  end
  assert(resident() - before < 192);
end

function a_loop_that_keeps_only_sums()
  [x, y] = meshgrid(gpuArray.linspace(0, 1, 500));
  totals = cell(1, 100);
  wait(gpuDevice());
  arrayport('reset-stats');
  for k = 1:100
    field = cumsum(x + k * y);
    totals{k} = sum(field(:));
  end
  gather(totals{:});
  assert(count_of('peak_bytes') < 16 * 2^20);
end
