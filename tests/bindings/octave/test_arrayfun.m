function test_arrayfun()
  run_each(@compiled_functions_equal_octaves, @a_loop_is_one_launch, @inputs_broadcast, @captured_gpuarrays_stay, ...
           @draws_differ_by_element, @a_fallback_names_the_construct_and_its_line, ...
           @an_element_that_leaves_the_reals_falls_back, @errors_are_octaves, @a_loop_counts_as_its_range_does, ...
           @complex_stays_complex_over_a_branch);
end

function compiled_functions_equal_octaves()
  x = [-3.5 -1 0 0.5 1 2 7 12 27];
  table = magic(4);
  settings = struct('gain', 2.5, 'steps', 20, 'mode', 'fast');
  inner = @(v) v * settings.gain;
  trials = {};
  for f = {@sin, 'abs', @(v) inner(v) ^ 2 + pi, @(v) v > 0 && sqrt(v) > 1, @(v) int8(v * 20) + 1, @(v) sind(v * 10), ...
           @(v) table(mod(floor(v), 4) + 1, end) + numel(table), @(v) single(v) / 3, @(v) v * 1i + 2, @(v) 5, ...
           @branches, @collatz, @first_factor, @skips_odd_steps, @nested_exits, @widens, @halves, @chooses, @swaps, ...
           @(v) with_settings(v, settings), @(v) horner(v, [2 -1 3]), @(v) horner(v, 1:12), @(v) factorial_of(4) + v}
    trials{end + 1} = trial(16, @(D, f, x) arrayfun(f, D(x)), f{1}, x);
  end
  trials{end + 1} = trial(0, @(D, x) outputs(3, @arrayfun, @three_results, D(x), flip(x)), x);
  trials{end + 1} = trial(0, @(D) arrayfun(@sin, D(zeros(0, 3))));
  trials{end + 1} = trial(0, @(D, x) bsxfun(@(a, b) a .* b - b, D(x), x.'), x);
  check_trials(trials);
end

function y = branches(v)
  if v < 0
    y = -v;
  elseif v == 0 || 1 / v > 1
    y = 100;
  else
    y = log(v);
  end
end

function steps = collatz(v)
  n = abs(round(v)) + 1;
  steps = 0;
  while n ~= 1
    if mod(n, 2)
      n = 3 * n + 1;
    else
      n /= 2;
    end
    steps++;
  end
end

function k = first_factor(v)
  for k = 2:v - 1
    if rem(v, k) == 0
      return;
    end
  end
  k = -1;
end

function total = skips_odd_steps(v)
  total = 0;
  for k = 20:-1:1
    if mod(k, 2) == 1
      continue;
    elseif k < v
      break;
    end
    total += k;
  end
end

function count = nested_exits(v)
  count = 0;
  for outer = 1:30
    for inner = 1:outer
      if inner == 2
        continue;
      elseif count > 4 * v
        return;
      elseif inner > 3
        break;
      end
      count += inner;
    end
  end
end

function z = widens(v)
  z = 0;
  while abs(z) < 5
    z = z * z + v + 1i;
    z += 0.75;
  end
  z = abs(z);
end

function v = halves(v)
  do
    v = v / 2;
  until abs(v) < 1
end

function y = chooses(v)
  switch v
    case 0
      y = 10;
    case {1, 2}
      y = 20;
    otherwise
      y = v;
  end
end

function y = swaps(v)
  a = v;
  b = 1;
  first = a;
  for k = 1:11
    t = a;
    a = b;
    b = t + 1;
  end
  y = 100 * a + 10 * b + first;
end

function v = with_settings(v, settings)
  if strcmp(settings.mode, 'fast')
    for k = 1:settings.steps
      v = v / settings.gain + k;
    end
  else
    disp('never reached');
  end
end

function y = horner(v, p)
  y = 0;
  for term = p
    y = y * v + term;
  end
end

function y = factorial_of(n)
  y = 1;
  if n > 1
    y = n * factorial_of(n - 1);
  end
end

function [low, high, same] = three_results(a, b)
  [low, high] = deal(min(a, b), max(a, b));
  same = a == b;
end

function a_loop_is_one_launch()
  starts = gpuArray(reshape(1:60, 6, 10));
  wait(gpuDevice());
  arrayport('reset-stats');
  steps = arrayfun(@collatz, starts);
  assert(count_of('launches'), 1);
  assert_on_device(steps, arrayfun(@collatz, gather(starts)));
end

function [last, count] = end_of_range(base, step, limit)
  last = base + 0 * limit;
  count = 0;
  for k = base:step:limit
    last = k;
    count++;
  end
end

function a_loop_counts_as_its_range_does()
  tenths = (0:30) / 10;
  for row = {0, 0.1, tenths; tenths, -0.1, 0; 100, 0.1, 100 + tenths; -tenths, 0.3, tenths; 1:3, 1, 3 - eps(2); ...
             1, 0, 1:2; 1, 1, int32([0 3 20]); single(1), single(0.1), single(1 + tenths); ...
             int8(-100), int8(1), int8([50 100])}.'
    [base, step, limit] = row{:};
    [~, base, limit] = common_size(base, limit);
    ends = @(a, b) end_of_range(a, step, b);
    [last, count] = arrayfun(ends, gpuArray(base), limit);
    [expected_last, expected_count] = arrayfun(ends, base, limit);
    assert_on_device(count, expected_count);
    assert_on_device(last, expected_last);
  end
  assert_on_device(arrayfun(@half_of_last, gpuArray(int32([3 21]))), int32([2 11]));
end

function half = half_of_last(n)
  for k = 1:n
    half = k / 2;
  end
end

function y = after_a_branch(v, f)
  z = complex(v, -0);
  if v < -2
    z = v + 0i * v;
  elseif v > 2
    z = complex(-v, 0);
  end
  for k = 1:abs(v)
    copy = z;
    z = copy;
  end
  y = f(z);
end

function y = of_two_classes(v)
  if v > 0
    v = single(v);
  end
  y = complex(v, single(0)) < 0;
end

function complex_stays_complex_over_a_branch()
  x = [-4 -3 -1 1 3];
  trials = {};
  for f = {@isreal, @(z) z < 0, @(z) max(z, 0.5), @sqrt, @(z) z ^ 0.5, @(z) isreal(+z), @(z) isreal(double(z)), ...
           @(z) isreal(z.'), @(z) isreal(z + 0), @(z) isreal(z(1))}
    trials{end + 1} = trial(16, @(D, f, x) arrayfun(@(v) after_a_branch(v, f), D(x)), f{1}, x);
  end
  check_trials(trials);
  assert(gather(arrayfun(@of_two_classes, gpuArray(x))), arrayfun(@of_two_classes, x));
end

function inputs_broadcast()
  assert_on_device(arrayfun(@(a, b, c) a * b + c, gpuArray(1:3), [10; 20], 5), [15 25 35; 25 45 65]);
end

function captured_gpuarrays_stay()
  table = gpuArray(magic(3));
  gain = sum(table(:));
  y = arrayfun(@(k) table(k) * gain, gpuArray([9 1]));
  assert(count_of('downloads'), 0);
  assert_on_device(y, [90 360]);
end

function draws_differ_by_element()
  y = gather(arrayfun(@(v) v + rand(), gpuArray.zeros(1, 1000)));
  assert(numel(unique(y)), 1000);
  assert(count_of('fallbacks'), 0);
end

function y = uses_a_global(v)
  y = v;
  global arrayport_test_offset;
end

function a_fallback_names_the_construct_and_its_line()
  assert(gather(arrayfun(@uses_a_global, gpuArray(1:3))), 1:3);
  line = find(strcmp(strsplit(fileread([mfilename('fullpath'), '.m']), "\n", 'CollapseDelimiters', false), '  global arrayport_test_offset;'));
  assert(arrayport('fallbacks').reason, sprintf('line %d of test_arrayfun.m: ''global'' has no device form', line));
  arrayport('reset-stats');
  assert(gather(arrayfun(@(v) numel(sprintf('%d', v)), gpuArray([5 55]))), [1 2]);
  assert(arrayport('fallbacks').reason, 'the function sprintf has no device form');
end

function an_element_that_leaves_the_reals_falls_back()
  assert(gather(arrayfun(@(v) sqrt(v) + 1, gpuArray([4 -4]))), [3, 1 + 2i]);
  assert(count_of('fallbacks'), 1);
end

function y = only_positive(v)
  if v < 0
    error('test:negative', 'negative');
  elseif v > 0
    y = v;
  end
end

function errors_are_octaves()
  table = 1:3;
  assert_on_device(arrayfun(@only_positive, gpuArray([1 2])), [1 2]);
  assert(error_of(@() arrayfun(@only_positive, gpuArray([1 -1]))).identifier, 'test:negative');
  % With no value for an element, Octave 9 gives 0 and the others an error.
  outcome = @(x) cellfun(@(x) gather(1 + arrayfun(@only_positive, x)), {x}, 'UniformOutput', false, ...
                         'ErrorHandler', @(failure, ~) failure.message);
  assert(outcome(gpuArray([1 0])), outcome([1 0]));
  assert(error_of(@() arrayfun(@(k) table(k), gpuArray([1 4]))).identifier, 'Octave:index-out-of-bounds');
end
