function test_concatenation()
  % Large concatenations and shifts are recorded, and fuse into what reads them.
  run_each(@a_periodic_stencil_stores_only_its_result, @a_subscript_of_few_runs_needs_no_positions, ...
           @a_loop_of_shifts_keeps_two_steps, @a_row_of_a_shift_stores_only_itself, ...
           @one_subscript_of_few_runs_keeps_its_direction, ...
           @what_the_pieces_share_is_computed_once, @many_seams_are_stored_first, @a_growing_array_is_right, ...
           @a_guard_is_checked_in_every_piece, @a_concatenation_keeps_its_value_through_assignments, ...
           @pieces_take_the_class_of_the_whole, @a_run_out_of_bounds_gives_octaves_error, @random_rearrangements_agree, ...
           @a_few_rows_are_stacked_in_one_launch);
end

function agree(program, varargin)
  placed = cellfun(@gpuArray, varargin, 'UniformOutput', false);
  assert_on_device(program(placed{:}), program(varargin{:}));
end

function bytes = checked_memory_of(program, x)
  x = gpuArray(x);
  [bytes, result] = extra_memory_of(@() program(x));
  assert_on_device(result, program(gather(x)));
end

function a_periodic_stencil_stores_only_its_result()
  laplacian = @(u) circshift(u, 1) + circshift(u, -1) + circshift(u, 1, 2) + circshift(u, -1, 2) - 4 * u;
  assert(checked_memory_of(laplacian, rand(256)), 2^19);
end

function a_few_rows_are_stacked_in_one_launch()
  x = gpuArray(rand(3, 2^17));
  for program = {@(x) cross(x, x + 1), @(x) [x; x(1, :) .* x(2, :)], @(x) x - circshift(x, 1)}
    arrayport('reset-stats');
    result = gather(program{1}(x));
    assert(count_of('launches'), 1);
    assert(result, program{1}(gather(x)));
  end
end

function u = smoothed(u)
  for step = 1:20
    u = (circshift(u, 1) + circshift(u, -1) + circshift(u, 1, 2) + circshift(u, -1, 2)) / 4;
  end
end

function a_loop_of_shifts_keeps_two_steps()
  assert(checked_memory_of(@smoothed, rand(256)), 2 * 2^19);
end

function a_row_of_a_shift_stores_only_itself()
  assert(checked_memory_of(@(u) 2 * circshift(u, 1, 2)(5, :), rand(256)) < 2^14);
end

function answer = reads_positions(x)
  answer = any(strfind(arrayport('explain', x), 'i64 = load'));
end

function a_subscript_of_few_runs_needs_no_positions()
  [before, after] = deal([256, 1:255], [2:256, 256]);
  assert(checked_memory_of(@(u) u(before, after) - u(:, before), rand(256)) < 2^19 + 2^14);
  assert(~reads_positions(gpuArray(rand(256))(before, after)));
end

function one_subscript_of_few_runs_keeps_its_direction()
  n = 2^17;
  for extents = {[n, 1], [1, n], [1, 1, n], [512, 256], [64, 64, 32]}
    x = rand(extents{1});
    for picks = {[n, 1:n - 1], [1, 1:n, n], [n:-2:1, 1:2:n], [1:n] + 0}
      assert(~reads_positions(2 * gpuArray(x)(picks{1})));
      agree(@(u) u(picks{1}), x);
    end
    agree(@(u) u([n, 1:n - 1].'), x);
  end
end

function what_the_pieces_share_is_computed_once()
  x = gpuArray(rand(2^15, 1));
  shared = exp(x);
  listing = arrayport('explain', [shared + 1, shared + 2, shared + 3]);
  % On a GPU, computing it again costs less than one more launch.
  assert(numel(strfind(listing, 'exp')), ifelse(has_costs_of_gpu(), 3, 1));
end

function total = shifted_sum(x, shifts)
  total = x;
  for shift = shifts
    total = total + circshift(x, shift);
  end
end

function many_seams_are_stored_first()
  agree(@(x) shifted_sum(x, [-6:6; 6:-1:-6]), rand(200, 170));
end

function x = grown(x)
  for k = 1:20
    x = [circshift(x, k), x(:, k) + 1];
  end
end

function a_growing_array_is_right()
  agree(@grown, rand(200, 170));
end

function a_guard_is_checked_in_every_piece()
  for place = [1, 200, 777, 34000]
    x = randi(9, 200, 170) .^ 2;
    x(place) = -4;
    agree(@(x) sqrt(circshift(x, [1, 1])), x);
  end
end

function both = assigned_around(x)
  x = x + 0;
  shifted = circshift(x, 1);
  x(:, 1:100) = circshift(x(:, 71:170), 5) + shifted(:, 1:100);
  both = [x; shifted];
end

function a_concatenation_keeps_its_value_through_assignments()
  agree(@assigned_around, rand(400, 170));
end

function pieces_take_the_class_of_the_whole()
  x = 300 * rand(200, 170);
  agree(@(x) [x, uint8(x), x > 9], x);
  agree(@(x) [x; single(x)], x);
  agree(@(x) [x, [], complex(x, 0)], x);
  agree(@(x) cat(4, x, x * 1i), x);
end

function a_run_out_of_bounds_gives_octaves_error()
  x = rand(300);
  assert(error_of(@() gpuArray(x)([301, 1:299], :)).identifier, 'Octave:index-out-of-bounds');
end

function x = rearranged(x, seed)
  rand('state', seed);
  for step = 1:5
    axis = randi(3);
    n = size(x, axis);
    subscripts = {':', ':', ':'};
    switch randi(8)
      case 1, x = x - circshift(x, randi([-3, 3], 1, 3));
      case 2, x = cat(axis, x(:, :, :) * 2, sum(x, axis));
      case 3, x = circshift(permute(x, randperm(3)), 2, axis);
      case 4, x = flip(circshift(x, -1, axis), randi(3)) + x;
      case 5, x = reshape(circshift(x, 1, axis), size(x)([2, 1, 3]));
      case 6, x = x + max(circshift(x, 1, axis), [], randi(3));
      case 7, subscripts{axis} = [n, 1:n - 1, 1]; x = x(subscripts{:});
      case 8, subscripts{axis} = n:-2:1; y = circshift(x, 3, axis); x(subscripts{:}) = y(subscripts{:}) + 1;
    end
  end
end

function random_rearrangements_agree()
  x = randi(99, 48, 42, 36);
  for seed = 1:ifelse(strcmp(getenv('ARRAYPORT_PROVIDER'), 'cpu'), 150, 6)
    agree(@(x) rearranged(x, seed), x);
  end
end
