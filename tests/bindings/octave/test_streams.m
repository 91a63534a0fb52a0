function test_streams()
  % Seeding the device's random stream, by each of MATLAB's means.
  run_each(@each_way_to_seed_repeats_the_draws, @a_stream_of_ones_own_leaves_the_global_one_alone, ...
           @draws_in_a_compiled_loop_are_independent_and_repeat, @draws_in_a_fallback_obey_gpurng_and_spare_octaves_stream);
end

function each_way_to_seed_repeats_the_draws()
  gpurng(7);
  expected = gather(rand(4, 'gpuArray'));
  for seed = {@() parallel.gpu.rng(7), @() gpurng(7, 'Philox'), ...
              @() parallel.gpu.RandStream.setGlobalStream(parallel.gpu.RandStream('Philox', 'Seed', 7))}
    seed{1}();
    assert_on_device(rand(4, 'gpuArray'), expected);
  end
  gpurng('Philox');
  first = gather(rand(4, 'gpuArray'));
  gpurng(0);
  assert_on_device(rand(4, 'gpuArray'), first);
end

function a_stream_of_ones_own_leaves_the_global_one_alone()
  gpurng(1);
  before = gpurng();
  [a, b] = parallel.gpu.RandStream.create('Philox', 'NumStreams', 2, 'Seed', 3);
  first = gather(randn(a, 1, 50));
  assert(~any(first == gather(randn(b, 1, 50))) && ~any(first == gather(randn(a, 1, 50))));
  reset(a);
  assert_on_device(randn(a, 1, 50), first);
  assert(gpurng(), before);
end

function draws_in_a_compiled_loop_are_independent_and_repeat()
  gpurng(7);
  ends = gather(arrayfun(@(x) walk(x), zeros(2e4, 1, 'gpuArray')));
  assert([mean(ends), var(ends)], [0, 20 * (1 + 2 / 3)], [0.2, 1.5]);
  gpurng(7);
  assert_on_device(arrayfun(@(x) walk(x), zeros(2e4, 1, 'gpuArray')), ends);
end

function x = walk(x)
  for step = 1:20
    x = x + randn() + randi([-1 1]);
  end
end

function draws_in_a_fallback_obey_gpurng_and_spare_octaves_stream()
  state = rand('state');
  for turn = 1:2
    gpurng(5);
    draws{turn} = gather(arrayfun(@(x) x + rand() + numel(num2str(x)), gpuArray(1:3)));
  end
  assert(count_of('fallbacks'), 2);
  assert(draws{1}, draws{2});
  assert(isequal(rand('state'), state));

  for kind = {'state', 'seed'}
    rand(kind{1}, 1);
    randn(kind{1}, 2);
    expected = [rand(), randn()];
    rand(kind{1}, 1);
    randn(kind{1}, 2);
    arrayfun(@(x) randn() + numel(num2str(x)), gpuArray(1:3));
    assert([rand(), randn()], expected);
  end
end
