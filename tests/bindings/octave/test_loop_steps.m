function test_loop_steps()
  % What each turn of a loop costs once it has settled. A GPU idles while the host waits for it.
  run_each(@plain_steps_never_wait, @a_condition_or_a_mask_waits_once, @a_solve_is_right_when_its_form_changes, ...
           @a_grid_is_checked_again_when_it_changes);
  if ~strcmp(gpuDevice().Provider, 'cpu')  % where a wait costs nothing, so no work is spent to avoid one
    run_each(@a_solve_waits_once, @a_real_spectral_step_never_waits, @all_guards_share_one_wait, ...
             @a_complex_spectral_step_waits_for_each_transform);
  end
end

function waits = waits_of_a_turn(step)
  % STEP uploads nothing after its first turns.
  [turns, expected] = deal(6, rand(48));
  x = gpuArray(expected);
  for turn = -3:turns
    if turn == 1
      wait(gpuDevice());
      arrayport('reset-stats');
    end
    [expected, x] = deal(step(expected), step(x));
  end
  waits = ceil(count_of('waits') / turns);
  assert(count_of('bytes_uploaded'), 0);
  assert(gather(x), expected, merge(isa(expected, 'single'), 1e-4, 1e-9) * max(abs(expected(:))));
end

function x = assigned(x, places)
  x(places) = x(:) + 1;
end

function plain_steps_never_wait()
  [H, order, b, a, grid] = deal(rand(48), randperm(48^2), rand(1, 9) / 9, [1, -0.5], [0, sort(rand(1, 7)), 1]);
  steps = {@(x) x / 2 + H, @(x) H * x / 48, @(x) filter(b, 1, x), @(x) filter(b, a, x), @(x) sort(x)', ...
           @(x) reshape(x(order), size(x)) + 1, @(x) assigned(x, order), @(x) cumsum(x) / 48, ...
           @(x) conv2(x, b, 'same'), @(x) sqrt(x + 1), @(x) x / norm(x, 'fro'), ...
           @(x) x(:, nthargout(2, @sort, x(1, :)))', @(x) interp1(grid, b, x), @(x) interp1(0:8, b, x)};
  assert(cellfun(@waits_of_a_turn, steps), zeros(size(steps)));
end

function y = until_settled(x)
  y = 0.9 * x;
  if norm(y(:) - x(:)) < 1e-30
    y = x;
  end
end

function a_condition_or_a_mask_waits_once()
  assert(waits_of_a_turn(@until_settled), 1);
  assert(waits_of_a_turn(@(x) x + sum(x(x > 0.5)) / 1e6), 1);
  assert(waits_of_a_turn(@(x) x + sum(x(find(x > 0.5))) / 1e6), 1);
  assert(waits_of_a_turn(@(x) x(ceil(x * numel(x)))), 1);
end

function a_solve_waits_once()
  A = rand(48) + 48 * eye(48);
  [H, S] = deal(A + A', single(A));
  steps = {@(x) (A + x) \ x, @(x) (H + (x + x')) \ x, @(x) triu(A + x) \ x, @(x) tril(A + x) \ x, ...
           @(x) x / (A + x), @(x) inv(A + x), @(x) (S + x) \ x, @(x) x / det((A + x) / 48), ...
           @(x) x / det(tril(A + x) / 48), @(x) x / norm(x)};
  assert(cellfun(@waits_of_a_turn, steps), ones(size(steps)));
  assert(waits_of_a_turn(@(x) triu(A + x) \ (tril(A + x) \ x)), 2);
end

function a_solve_is_right_when_its_form_changes()
  [A, b] = deal(rand(6) + 6 * eye(6), rand(6, 1));
  matrices = {A, triu(A), tril(A), full(diag(diag(A))), A + A', A + A' - 13 * eye(6), ones(6) + 0.5 * eye(6), ...
              1.5 * ones(6) - 0.5 * eye(6), magic(6), hilb(6) .^ 0.01, triu(A, 1), ones(6)};
  for usual = matrices(1:5)
    for next = matrices
      for turn = 1:8
        gpuArray(usual{1}) \ b;
      end
      [warned, ~, x] = warning_of(@() gpuArray(next{1}) \ b);
      [expected_warning, ~, expected] = warning_of(@() (next{1} + 0) \ b);
      assert(isempty(warned), isempty(expected_warning));
      if isempty(warned)
        assert(gather(x), expected, 100 * eps * cond(next{1}) * norm(expected));
      end
    end
  end
end

function a_grid_is_checked_again_when_it_changes()
  [grid, points] = deal(gpuArray([1, 2, 3]), [1.5, 2.5]);
  assert(gather(lookup(grid, points)), [1, 2]);
  grid([1, 3]) = [3, 1];
  assert(gather(lookup(grid, points)), [2, 1]);
end

function a_real_spectral_step_never_waits()
  [H, K, D] = deal(rand(48) + 1, fft2(rand(48)) / 48^2, 1i * [0:23, 0, -23:-1]');
  steps = {@(x) real(ifft2(fft2(x) .* H)), @(x) real(ifft2(K .* fft2(x))), @(x) abs(fft(x)) / 48, ...
           @(x) x + real(ifft(D .* fft(x))) / 48, @(x) real(ifft2(fft2(x) ./ H + K)), ...
           @(x) real(ifft(fft(x) .* fft(1 - x))) / 48};
  assert(cellfun(@waits_of_a_turn, steps), zeros(size(steps)));
end

function a_complex_spectral_step_waits_for_each_transform()
  P = exp(1i * rand(48));
  assert(waits_of_a_turn(@(x) ifft2(fft2(x .* P) .* P)), 2);
end

function x = with_roots(x)
  [a, b, c] = deal(sqrt(x + 1), log(x + 2), (x + 3) .^ 0.3);
  x = (a * b + cumsum(c)) / 200;
end

function all_guards_share_one_wait()
  assert(waits_of_a_turn(@with_roots), 1);
  [good, bad] = deal(sqrt(gpuArray(1:4) - 1), sqrt(gpuArray(1:4) - 2));
  assert({gather(good), gather(bad)}, {sqrt(0:3), sqrt(-1:2)});
end
