function check_random_costs(count = 5)
  % On the provider "quirky", whose devices differ in their costs and limits. Each gives Octave's
  % answers, and a value has the same bits on all of them.
  devices = find(strcmp(gpuDeviceTable().Provider, 'quirky')).';
  assert(numel(devices), 12);
  first = [];
  for index = devices
    gpuDevice(index);
    check_random_programs(count, count * index);
    results = rounded_results(count);
    first = ifelse(isempty(first), results, first);
    assert(isequaln(results, first), 'device %d gives other bits', index);
  end
  a_declined_opcode_moves_only_its_own_operands(devices(4));
end

function results = rounded_results(count)
  % Programs in which every operation rounds. The terms of a long sum may be grouped by its kernel,
  % so the long reductions here are extremes.
  results = cell(1, count);
  for seed = 1:count
    rand('state', seed);
    [x, y] = deal(gpuArray(rand(20, 18, 5)), gpuArray(rand(20, 18, 5)));
    for step = 1:12
      [axis, shift] = deal(randi(3), randi([-2, 2], 1, 3));
      switch randi(8)
        case 1, x = sin(x) + circshift(y, shift) / 3;
        case 2, x = x ./ (1 + sum(abs(x), 3));
        case 3, x = exp(x - max(x, [], axis));
        case 4, x(2:end, :, :) = (x(2:end, :, :) + x(1:end - 1, :, :)) / 3;
        case 5, [x, y] = deal(y .* x + 0.1, sqrt(abs(x)));
        case 6, [low, where] = min(x, [], axis); x = x .* low + 1 ./ where;
        case 7, x(:, :, 2) = cos(flip(y(:, :, 4), axis));
        case 8, y = y + gather(max(x(:)));
      end
    end
    results{seed} = gather(x + y);
  end
end

function a_declined_opcode_moves_only_its_own_operands(index)
  gpuDevice(index);
  plain = num2cell(randn(1000, 5), 1);
  placed = cellfun(@gpuArray, plain, 'UniformOutput', false);
  form = @(a, b, c, d, e) erf(a + b + c) .* d + e;
  arrayport('reset-stats');
  result = form(placed{:});
  wait(gpuDevice());
  assert([count_of('fallbacks'), arrayport('fallbacks').bytes], [1, 8000]);
  assert(gather(result), form(plain{:}), 1e-14);
end
