function test_supplements()
  % The functions that MATLAB has and Octave lacks, without matlab-compat.
  run_each(localfunctions(){:});
end

function the_first_few()
  x = [4 9 NaN 1 9 7];
  assert_either_way(@(x) outputs(2, @maxk, x, 3), x, {[9 9 7], [2 5 6]});
  assert_either_way(@(x) outputs(2, @mink, x, 9), x, {[1 4 7 9 9 NaN], [4 1 6 2 5 3]});
  assert_either_way(@(x) mink(x, 1, 2), int8(magic(3)), int8([1; 3; 2]));
end

function bins()
  x = [0 0.5 1 2 3 7 NaN];
  assert_either_way(@(x) outputs(3, @histcounts, x, 0:3), x, {[2 1 2], 0:3, [1 1 2 3 3 0 0]});
  assert_either_way(@(x) histcounts(x, 0:3, 'normalization', 'cdf'), x(1:5), [0.4 0.6 1]);
  assert_either_way(@(x) outputs(2, @histcounts, x), [1 2 2 4], {[1 2 0 1], 0.5:4.5});
  assert_either_way(@(x) outputs(2, @histcounts, x, 'BinWidth', 4), x, {[5 1], [0 4 8]});
  assert_either_way(@(x) {sum(histcounts(x, 5)), numel(histcounts(x, 5))}, x, {6, 5});
  assert_either_way(@(x) {discretize(x, 0:3), discretize(x, 0:3, [10 20 30], 'IncludedEdge', 'right')}, x, ...
                    {[1 1 2 3 3 NaN NaN], [10 10 10 20 30 NaN NaN]});
end

function statistics()
  x = [1 2; 3 NaN; 5 6];
  assert_either_way(@(x) {nanmean(x), nanmedian(x, 2), nanstd(x), rms(x, 'omitnan'), rms(x(:, 1))}, x, ...
                    {[3 4], [1.5; 3; 5.5], [2, sqrt(8)], sqrt([35 / 3, 20]), sqrt(35 / 3)});
  normalized = @(x) {normalize(x), normalize(x, 'range'), normalize(x, 2, 'center'), normalize(x(:, 1), 'norm', 1)};
  expected = {(x - [3 4]) ./ [2, sqrt(8)], [0 0; 0.5 NaN; 1 1], [-0.5 0.5; 0 NaN; -0.5 0.5], [1; 3; 5] / 9};
  if compare_versions(OCTAVE_VERSION, '8', '>=')  % which has its own
    expected = normalized(x);
  end
  assert_either_way(normalized, x, expected);
  assert_either_way(@(x) {anynan(x), anynan(x(1)), allfinite(x), allfinite(x(1)), clip(x, 2, 4)}, x, ...
                    {true, false, false, true, [2 2; 3 NaN; 4 4]});
  pages = cat(3, magic(3), [1 2 3; 4 5 6; 7 8 0]);
  for p = {1, Inf, 'fro'}
    assert_either_way(@(x) pagenorm(x, p{1}), pages, cat(3, norm(pages(:, :, 1), p{1}), norm(pages(:, :, 2), p{1})));
  end
  assert(gather(pagenorm(gpuArray(pages))), cat(3, 15, norm(pages(:, :, 2))), 1e-13);
end

function interpolants()
  at = @(F, varargin) F(varargin{:});
  [u, v] = ndgrid([0 1 3], 0:3);
  values = sin(u) + u .* v .^ 2;
  [uq, vq] = ndgrid([0.2 2.9], [0.1 1.6 2.2]);
  for method = {'linear', 'nearest'}
    assert_either_way(@(x) at(griddedInterpolant(u, v, x, method{1}), uq, vq), values, interpn(u, v, values, uq, vq, method{1}));
  end
  assert_either_way(@(x) at(griddedInterpolant({[0 1 3], 0:3}, x), {[0.2 2.9], [0.1 1.6 2.2]}), values, interpn(u, v, values, uq, vq));
  for method = {'linear', 'spline', 'pchip'}
    assert_either_way(@(y) at(griddedInterpolant(0:4, y, method{1}), [-1 0.5 3.3]), (0:4) .^ 3, ...
                      interp1(0:4, (0:4) .^ 3, [-1 0.5 3.3], method{1}, 'extrap'), -256);
  end
  assert_either_way(@(y) at(griddedInterpolant(1:3, y, 'linear', 'none'), [0 2.5]), [2 4 6], [NaN 5]);
end

function iterative_solvers()
  tall = [magic(4) + eye(4); 1 2 3 4];
  assert_either_way(@(b) outputs(2, @lsqr, tall, b, 1e-12, 50), (1:5).', {tall \ (1:5).', 0}, -2^20);
  indefinite = toeplitz([1 3 0 0 0]);
  assert_either_way(@(b) outputs(2, @minres, @(x) indefinite * x, b, 1e-12, 50), (1:5).', {indefinite \ (1:5).', 0}, -2^20);
  assert(nthargout(2, @minres, indefinite, (1:5).', 1e-12, 1), 1);
end

function images()
  x = magic(6);
  weights = exp(-(-2:2) .^ 2 / 2) / sum(exp(-(-2:2) .^ 2 / 2));
  smooth = conv2(weights, weights, x([1 1 1:6 6 6], [1 1 1:6 6 6]), 'valid');
  assert_either_way(@(x) imgaussfilt(x, 1), x, smooth);
  assert_either_way(@(x) imgaussfilt(x, 1), uint8(x), uint8(smooth));
  assert_either_way(@(x) imgaussfilt3(x, 1), repmat(x, 1, 1, 3), repmat(smooth, 1, 1, 3));
  assert_either_way(@(x) {imbinarize(x), imbinarize(x, 0.82)}, uint8([10 20 200 220]), {logical([0 0 1 1]), logical([0 0 0 1])});
  volume = reshape(mod(5 * (1:27), 13), 3, 3, 3);
  assert_either_way(@(x) {medfilt3(x)(2, 2, 2), medfilt3(x, [3 1 1], 'zeros')(1)}, volume, {median(volume(:)), 5});
end

function a_function_of_the_users_comes_first()
  folder = tempname();
  write_file(fullfile(folder, 'clip.m'), "function y = clip(x)\n y = 42;\nend");
  addpath(folder);
  assert([clip(1), clip(gpuArray(1))], [42 42]);
  rmpath(folder);
  delete(fullfile(folder, 'clip.m'));
  rmdir(folder);
end
