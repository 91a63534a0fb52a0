function test_searches()
  % Work that needs only a part of a long array, or less than a sort.
  run_each(@a_search_ends_at_its_first_hit, @ranks_are_selected, @medians_are_selected, @medians_round_as_this_octave_does, @the_least_few_are_selected, ...
           @few_are_drawn_from_many, @long_products_keep_their_range);
end

function a_search_ends_at_its_first_hit()
  n = 2^20;
  for places = {[], 1, [5, 9, n], 1024, 1025, [3, 20000], n - 1023, n - 1024, n}
    x = zeros(1, n);
    x([2, places{1}]) = [0, 1:numel(places{1})];
    for given = {x, x' ~= 0, ~x, reshape(x, 1024, []), reshape(x, 1024, []) + ((1:1024)' == 9)}
      [a, g] = deal(given{1}, gpuArray(given{1}));
      for form = {@(x) find(x, 1), @(x) find(x, 2), @(x) find(x, 1, 'last'), @(x) find(x, 3, 'last'), ...
                  @(x) any(x), @(x) all(x), @(x) any(x, 2), @(x) any(x(:)), @(x) all(x(:))}
        assert_on_device(form{1}(g), form{1}(a));
      end
    end
    assert(issorted(gpuArray((1:n) - 2 * (x > 0))), issorted((1:n) - 2 * (x > 0)));
  end
  assert_on_device(any(gpuArray([NaN, zeros(1, n)])), any([NaN, zeros(1, n)]));
  % An answer that is known leaves no pass to run.
  assert(isempty(strfind(arrayport('explain', any(gpuArray(ones(n, 1)))), 'reduce')));
end

function lines = awkward_lines(n)
  x = randn(n, 1);
  [with_nan, mostly_nan] = deal(x);
  with_nan(7:1000:end) = NaN;
  mostly_nan(4:end) = NaN;
  lines = {x, single(x)', int16(99 * x), sort(x), mod(1:n, 23)', double(x > 2), with_nan, mostly_nan};
end

function ranks_are_selected()
  n = 1e5;
  for x = awkward_lines(n)
    for ranks = {1, 1:5, 9:-1:4, n / 2 + (0:1), n - 200:n, 1:n / 2}
      assert_on_device(nth_element(gpuArray(x{1}), ranks{1}), sort(x{1})(ranks{1}));
    end
  end
  assert(extra_memory_of(@() nth_element(rand(2^20, 1, 'gpuArray'), 2^19)) < 1.5 * 2^23);
end

function medians_are_selected()
  for x = [awkward_lines(1e5), awkward_lines(1e5 + 1)]
    assert_on_device(median(gpuArray(x{1})), median(x{1}));
  end
end

function medians_round_as_this_octave_does()
  [a, b] = meshgrid(-4:4);
  for pairs = {int8([a(:), b(:)]), [a(:) / 7, b(:) / 0.3], single([a(:) / 7, b(:) / 0.3])}
    assert_on_device(median(gpuArray(pairs{1}), 2), median(pairs{1}, 2));
    for pair = pairs{1}.'
      assert_on_device(median(gpuArray(pair)), median(pair));
    end
  end
end

function the_least_few_are_selected()
  for x = awkward_lines(1e5)
    [sorted, order] = sort(x{1});
    [least, places] = mink(gpuArray(x{1}), 7);
    assert_on_device(least, sorted(1:7));
    assert_on_device(places, order(1:7));
  end
  x = randi(1000, 1e5, 1);
  assert_on_device(nthargout(2, @maxk, gpuArray(x), 300), nthargout(2, @sort, x, 'descend')(1:300));
end

function few_are_drawn_from_many()
  picks = gather(gpuArray.randperm(2^40, 1000));
  assert(size(picks), [1, 1000]);
  assert(numel(unique(picks)) == 1000 && all(picks == fix(picks) & picks >= 1 & picks <= 2^40));
  % Here draws do come twice. Each tenth of the range still gets its share, in any part of the result.
  picks = gather(gpuArray.randperm(4e5, 2e4));
  assert(numel(unique(picks)), 2e4);
  assert(accumarray(ceil(picks(end - 4999:end)' / 4e4), 1), repmat(500, 10, 1), 130);
  assert(size(gpuArray.randperm(1e6, 0)), [1, 0]);
end

function long_products_keep_their_range()
  n = 2^17 + 5;
  x = 1 + randn(n, 1) / n;
  assert_on_device(prod(gpuArray(x)), prod(x), 2^11);
  assert_on_device(prod(gpuArray(-ones(1, n))), -1);
  % Taken in order, these leave the range and never come back.
  for ends = {[1e200, 1e200, 1e-200, 1e-200], [1e-200, 1e-200, 1e200, 1e200], [0, 1, 1, Inf], [NaN, 1, 1, 1]}
    x([1, 2, 2^13 + 1, 2^13 + 2]) = ends{1};
    assert_on_device(prod(gpuArray(x)) + 1, prod(x) + 1);
  end
end
