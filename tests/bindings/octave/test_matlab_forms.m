function test_matlab_forms()
  % Forms of call that MATLAB has and Octave lacks. Each is held against the same answer in Octave's terms.
  arrayport('matlab-compat');
  run_each(localfunctions(){:});
end

function reductions_take_all_and_several_dimensions()
  x = reshape(mod(7 * (1:24), 11), 2, 3, 4);
  by_column = reshape(permute(x, [1 3 2]), 8, 3);
  for f = {@sum, @prod, @mean, @median, @mode, @any, @all}
    assert_either_way(@(x) f{1}(x, 'ALL'), x, f{1}(x(:)));
    assert_either_way(@(x) f{1}(x, [1 3]), x, f{1}(by_column));
  end
  for f = {@max, @min, @std, @var}
    assert_either_way(@(x) f{1}(x, [], 'all'), x, f{1}(x(:)));
    assert_either_way(@(x) f{1}(x, [], [3 1]), x, f{1}(by_column));
  end
  assert_either_way(@(x) outputs(2, @bounds, x, 'all'), x, {0, 10});
end

function nan_is_omitted_or_included_in_any_letter_case()
  x = [2 NaN 5; NaN NaN 1; 4 NaN 3];
  for flag = {'omitnan', 'OmitNaN', 'omitmissing'}
    assert_either_way(@(x) {sum(x, flag{1}), prod(x, 2, flag{1}), mean(x, flag{1}), median(x, 'all', flag{1}), ...
                            var(x, 0, 1, flag{1}), cumsum(x(:, 1), flag{1}), max(x, [], flag{1})}, x, ...
                      {[6 0 9], [10; 1; 12], [3 NaN 3], 3, [2 NaN 4], [2; 2; 6], [4 NaN 5]});
  end
  assert_either_way(@(x) {max(x, [], 'includenan'), min(x, 3, 'IncludeNaN')(1, :)}, x, {[NaN NaN 5], [2 NaN 3]});
end

function extremes_and_orders_take_their_options()
  x = [1 8 3; 9 2 -14];
  assert_either_way(@(x) outputs(2, @max, x, [], 2, 'linear'), x, {[8; 9], [3; 2]});
  assert_either_way(@(x) outputs(2, @min, x, [], 'all'), x, {-14, 6});
  assert_either_way(@(x) max(x, [], 2, 'ComparisonMethod', 'abs'), x, [8; -14]);
  assert_either_way(@(x) sort(x, 2, 'Descend', 'comparisonmethod', 'abs'), x, [8 3 1; -14 9 2]);
  assert_either_way(@(z) sort(z, 'ComparisonMethod', 'real'), [1i, -5 + 1i, 2], [-5 + 1i, 1i, 2]);
  assert_either_way(@(x) outputs(2, @sortrows, x, 'descend'), x, {flipud(x), [2; 1]});
  assert_either_way(@(x) sortrows(x, [1 2], {'ascend', 'descend'}), [1 2; 0 0; 1 3], [0 0; 1 3; 1 2]);
  assert_either_way(@(x) cumsum(x, 2, 'reverse'), x, [12 11 3; -3 -12 -14]);
end

function rounding_spreads_and_symmetric_inverses()
  assert_either_way(@(x) {round(x, 2), round(x, -1), round(x, 2, 'significant')}, [pi, 123.456], ...
                    {[3.14, 123.46], [0, 120], [3.1, 120]});
  assert_either_way(@(x) outputs(2, @std, x), magic(4), {std(magic(4)), mean(magic(4))});
  assert_either_way(@(x) ifft(x + [0 0 0 1e-3i], 'symmetric'), fft(1:4), [1 2 3 4]);
  assert_either_way(@(x) ifft2(x, 'symmetric'), fft2(magic(3)), magic(3));
end

function windows_move_along_any_dimension()
  x = reshape(1:24, 2, 3, 4);
  assert_either_way(@(x) movsum(x, 2, 3), x, x + cat(3, zeros(2, 3), x(:, :, 1:3)));
  assert_either_way(@(x) {movmean(x, 3, 'omitnan'), movmax(x, [1 0], 'includenan')}, [1 NaN 3 5], ...
                    {[1 2 4 4], [1 NaN NaN 5]});
end

function like_takes_either_kind_of_prototype()
  assert_either_way(@(p) {eps('like', p), realmax('like', p), flintmax('like', p), eye(2, 'like', p), ...
                          0 * rand(1, 2, 'like', p)}, single(1), ...
                    {eps('single'), realmax('single'), flintmax('single'), single([1 0; 0 1]), single([0 0])});
  assert_either_way(@(p) intmax('like', p), int8(1), int8(127));
  for p = {1i, gpuArray(1i)}
    z = randn(1e4, 1, 'like', p{1});
    assert(gather([var(real(z)), var(imag(z))]), [0.5 0.5], 0.05);
  end
  g = gpuArray(single(1));
  assert_on_device(cast(3, class(g)), single(3));
  assert_on_device(gpuArray.speye(3), speye(3));
end

function a_form_that_is_not_supported_is_named()
  for call = {'sum(g, ''sideways'')', 'max(g, [], 2, ''sideways'')', 'sort(g, ''sideways'')', 'cumsum(g, ''sideways'')', ...
              'diff(g, 1, ''sideways'')', 'movmean(g, 3, ''sideways'')', 'fft(g, [], 1, ''sideways'')'}
    g = gpuArray(magic(3));
    fail(call{1}, 'the option ''sideways'' is not supported');
  end
end

function a_value_says_that_it_is_a_gpuarray()
  g = gpuArray(single([1 2]));
  assert(regexp(evalc('g'), 'gpuArray.*single|single.*gpuArray', 'once') > 0);
  assert(regexp(evalc('whos g'), 'gpuArray.*single|single.*gpuArray', 'once') > 0);
end

function text_helpers_and_the_pool_of_one()
  assert(contains({'Alpha', 'beta'}, {'ALP', 'x'}, 'IgnoreCase', true), [true false]);
  assert(replace('a-b_c', {'-', '_'}, {'_', '+'}), 'a_b+c');
  assert(fields(struct('a', 1)), {'a'});
  assert(isempty(gcp('nocreate')));
  evalc('pool = parpool(4);');
  assert([pool.NumWorkers, gcp().NumWorkers], [1 1]);
  delete(pool);
  assert(isempty(gcp('nocreate')));
end

function packages_are_loaded_and_hide_nothing()
  if isempty(pkg('list', 'image')) || isempty(pkg('list', 'statistics'))
    disp('skipped: the packages image and statistics are not installed');
    return;
  end
  assert(padarray(1, [0 1]), [0 1 0]);
  assert(normcdf(gpuArray(single(0))), single(0.5));
  assert(underlyingType(normcdf(gpuArray(single(0)))), 'single');
  assert(mad([1 2 6]), 2);
  assert(strncmp(which('mad'), __octave_config_info__('fcnfiledir'), 20));
  assert(isgpuarray(bwlabel(gpuArray(eye(3) > 0))));
  assert({arrayport('fallbacks').operation}, {'bwlabel'});
end
