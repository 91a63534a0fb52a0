function test_long_lines()
  % Long products and sums, which a GPU regroups to share them among its work-items.
  run_each(localfunctions(){:});
end

function a_convolution_with_few_outputs_is_octaves()
  sizes = {[40, 50], [38, 45]; [2000, 1], [1500, 1]; [12, 12, 20], [10, 9, 20]; [40, 40, 3], [36, 36]; ...
           [40, 40], [40, 40]; [40, 60], [41, 40]; [1, 3000], [1, 1024]; [6, 6, 6, 6, 6], [5, 4, 5, 4, 5]}';
  for pair = sizes
    [x, w] = deal(randi(9, pair{1}) - 5, randi(9, pair{2}) - 5);
    for given = {x, w; single(x), w; complex(x, flip(x)), complex(w, 1)}'
      assert(gather(convn(gpuArray(given{1}), given{2}, 'valid')), convn(given{:}, 'valid'));
    end
  end
end

function a_weight_of_zero_meets_no_infinity()
  [x, w] = deal(ones(40), ones(38));
  [x(1), w(end)] = deal(Inf, 0);
  assert(gather(conv2(gpuArray(x), w, 'valid')), conv2(x, w, 'valid'));
end

function a_long_product_is_octaves_whatever_its_factors()
  for n = [300, 5000]
    turns = [1, 1i, -1, -1i](randi(4, n, 1))';
    near_one = 1 + rand(n, 1) / n;
    with = @(x, values) [x(1:7); values(:); x(8 + numel(values):end)];
    for x = {turns, turns .* near_one, single(turns .* near_one), with(near_one, 0), with(-near_one, [0, Inf]), ...
             with(turns, [1e200, 1e200, 1e-200]), with(turns, [1e-200, 1e-200, 1e200]), with(turns, NaN), ...
             with(turns .* near_one, 0), with(near_one, [1e200, 1e200, 0]), [near_one, turns].'}
      along = 1 + (rows(x{1}) == 2);
      assert(gather(prod(gpuArray(x{1}), along)), prod(x{1}, along), -n * eps(class(x{1})));
    end
  end
end

function a_product_that_leaves_the_range_keeps_its_sign_and_meets_later_extremes()
  [falling, rising] = deal(2 * rand(40000, 1) - 1, 9 * randn(40000, 1));
  late = [ones(5000, 1); falling(5001:end)];
  for x = {falling, rising, late, [falling, rising], [falling, ones(40000, 1)], [falling; Inf], [rising; 0], ...
           [rising; NaN], [falling; -0], single(falling), [1e-300; 1e-300; rising]}
    [product, expected] = deal(gather(prod(gpuArray(x{1}))), prod(x{1}));
    assert(product, expected);
    assert(1 ./ product, 1 ./ expected);
  end
end

function a_filter_of_high_order_is_octaves()
  for order = [9, 16, 17, 32, 33]
    a = [1, cos(1:order) / order];
    for x = {rand(129, 3), rand(5000, 1), single(rand(5000, 1)), complex(rand(700, 2), 1)}
      assert(gather(filter(1, a, gpuArray(x{1}))), filter(1, a, x{1}), 100 * eps(class(x{1})));
    end
  end
end

function a_sum_of_integers_saturates_in_order()
  x = int16([200 * ones(1, 200), -100 * ones(1, 200); randi(9, 1, 400) - 5]);
  for lines = {x, x(2, :)}
    assert(gather(sum(gpuArray(lines{1}), 2, 'native')), sum(lines{1}, 2, 'native'));
  end
end
