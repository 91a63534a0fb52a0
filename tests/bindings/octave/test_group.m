function test_group()
  % On a group of three devices. Plain Octave stands for the one-device result.
  randn('state', 1);
  run_each(@each_device_does_a_third_of_a_large_contraction, @bytes_moved_follow_the_formulas, ...
           @every_axis_and_turn_can_be_shared, @page_functions_are_shared, @small_work_stays_on_one_device, ...
           @arrays_follow_the_selected_device);
end

function n = side()
  % Of the smallest cube that is worth sharing, and no multiple of three.
  n = ifelse(strncmp(getenv('ARRAYPORT_PROVIDER'), 'cuda', 4), 2051, 209);
end

function statistics = members()
  wait(gpuDevice());
  statistics = arrayport('device-stats');
  statistics = statistics(~strncmp({statistics.device}, 'cpu', 3));
  assert(numel(statistics), 3);
end

function assert_shared()
  statistics = members();
  shares = [statistics.multiplications] / sum([statistics.multiplications]);
  assert(all(shares >= 0.25 & shares <= 0.42), 'the shares are %s', mat2str(shares, 3));
  assert([statistics(2:3).peak_bytes] <= [statistics(2:3).planned_bytes]);
  assert(sum([statistics.launches]), count_of('launches'));
end

function each_device_does_a_third_of_a_large_contraction()
  n = side();
  [A, B] = deal(randn(n, 2, n), randn(n, n + 3, 2));
  C = tensorprod(gpuArray(A), gpuArray(B), [3 2], [1 3]);
  assert_on_device(C, reshape(permute(A, [1 3 2]), n, []) * reshape(permute(B, [1 3 2]), [], n + 3), -64);
  assert_shared();
end

function bytes_moved_follow_the_formulas()
  [m, k, n] = deal(side(), side() + 1, side() + 5);
  [A, B] = deal(gpuArray(randn(m, k)), gpuArray(randn(k, n)));
  arrayport('reset-stats');
  C = A * B;
  statistics = members();
  own = [statistics.multiplications] / (m * k);
  assert(sort(own), floor((n + (0:2)) / 3));
  arriving = [statistics.bytes_uploaded] + [statistics.bytes_from_peers];
  assert(arriving, 8 * [m * (n - own(1)), m * k + k * own(2:3)]);
  if ~any([statistics.bytes_from_peers])
    assert([statistics.bytes_downloaded], 8 * [m * k + k * n, m * own(2:3)]);
  end
end

function every_axis_and_turn_can_be_shared()
  n = side();
  [A, B, T] = deal(randn(n + 7, n), randn(n, n), randn(2 * n, n));
  for program = {@(A, B, T) A * B', @(A, B, T) B' * A', @(A, B, T) T' * T, @(A, B, T) T(2:n + 1, :) * A(3:n + 2, :)}
    arrayport('reset-stats');
    assert_on_device(program{1}(gpuArray(A), gpuArray(B), gpuArray(T)), program{1}(A, B, T), -64);
    assert_shared();
  end
end

function page_functions_are_shared()
  n = ifelse(side() > 1000, 900, 16);
  pages = ceil(side() ^ 3 / n ^ 3);
  [A, B] = deal(randn(n, n, pages) + 3 * n * full(eye(n)), randn(n));
  C = pagemtimes(gpuArray(A), B);
  assert_shared();
  assert_on_device(C(:, :, [1 end]), cat(3, A(:, :, 1) * B, A(:, :, end) * B), -64);
  if n < 32
    arrayport('reset-stats');
    A(:, 3, end - 1) = 0;
    [~, message, X] = warning_of(@() pagemldivide(gpuArray(A), C));
    assert_shared();
    assert(~isempty(strfind(message, sprintf('batch[%d] info=3', pages - 2))), message);
    assert_on_device(X(:, :, [1:end - 2, end]), repmat(B, 1, 1, pages - 1), -64);
  end
end

function small_work_stays_on_one_device()
  A = randn(20);
  assert_on_device(gpuArray(A) * A + 1, A * A + 1, -16);
  assert([members()(2:3).launches], [0 0]);
end

function arrays_follow_the_selected_device()
  A = randn(20);
  G = gpuArray(A) + 1;
  wait(gpuDevice());
  gpuDevice(3);
  H = G .* gpuArray(A);
  wait(gpuDevice());
  gpuDevice(1);
  assert_on_device(H - G, (A + 1) .* A - (A + 1));
  reset(gpuDevice());  % earlier tests have left larger workspaces than this one plans
  arrayport('reset-stats');
  C = gpuArray(ones(side())) ^ 2;
  assert_shared();
end
