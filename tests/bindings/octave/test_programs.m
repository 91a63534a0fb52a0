function test_programs()
  % What real MATLAB programs rely on.
  run_each(@class_and_predicates, @core_files_see_the_class_inside, @conditions_and_loops, @gather_and_construction, ...
           @creation_forms, @containers_keep_gpuarrays, @plain_targets, @the_device_object, @looking_for_a_gpu, ...
           @display_and_files, @plots_take_gpuarrays, @a_shadowed_built_in_is_called, @methods_survive_clearing, ...
           @every_function_has_help, @matlab_forms, @no_built_in_fails_on_a_gpuarray, @the_policy_warns_or_refuses);
end

function class_and_predicates()
  g = gpuArray(single([1 2]));
  assert({class(g), underlyingType(g), classUnderlying(g), underlyingType(int8(1))}, {'gpuArray', 'single', 'single', 'int8'});
  assert([isa(g, 'gpuArray'), isgpuarray(g), existsOnGPU(g), isnumeric(g), isfloat(g), isreal(g), ismatrix(g), ...
          isrow(g), isaUnderlying(g, 'single'), islogical(g > 1), isscalar(g(1)), isempty(g([])), iscomplex(g * 1i)]);
  assert(~any([isa(g, 'single'), isgpuarray(1), islogical(g), isscalar(g), isempty(g), isinteger(g)]));
  assert({size(g), numel(g), ndims(g), length(g), size(g, 2)}, {[1 2], 2, 2, 2, 2});
end

function core_files_see_the_class_inside()
  x = single([1 2 3; 2 4 6.000001; 1 0 1]);
  assert(rank(gpuArray(x)), rank(x));
  assert(difference(polyfit(gpuArray(x(1, :)), gpuArray(x(3, :)), 1), polyfit(x(1, :), x(3, :), 1), -64), '');
end

function conditions_and_loops()
  g = gpuArray([1 2 3]);
  seen = [];
  for k = 1:g(3)
    seen(end + 1) = k;
  end
  for column = gpuArray([4 6; 5 7])
    seen(end + 1) = sum(column);
  end
  while g(1) < 3 && g(2) || g > 9
    g += 1;
  end
  if g
    seen(end + 1) = g(1);
  end
  switch g(2)
    case 4
      seen(end + 1) = 4;
  end
  assert(seen, [1 2 3 9 13 3 4]);
  assert(count_of('fallbacks'), 0);
end

function gather_and_construction()
  [a, b, c] = gather(gpuArray(1), 'text', {2});
  assert({a, b, c}, {1, 'text', {2}});
  [~, ~, permutation] = lu(magic(3));
  for x = {1:0.1:2, eye(3), permutation, find([0 1 1]), [], true}
    assert_on_device(gpuArray(x{1}), full(x{1}));
  end
  assert_on_device(gpuArray(complex(1, 0)), complex(1, 0));
  assert(error_of(@() gpuArray({})).identifier, 'parallel:gpu:array:InvalidInputDataType');
  assert(error_of(@() zeros(2^20, 2^20, 'gpuArray')).identifier, 'parallel:gpu:array:OOM');
end

function creation_forms()
  g = gpuArray(single(1));
  assert_on_device(zeros(2, 'single', 'gpuArray'), zeros(2, 'single'));
  assert_on_device(zeros(2, 3, class(g)), zeros(2, 3, 'single'));
  assert_on_device(ones([2 3], 'like', g), ones(2, 3, 'single'));
  assert_on_device(eye(2, 3, 'gpuArray'), full(eye(2, 3)));
  assert_on_device(cast([1 2], 'like', g), single([1 2]));
  assert_on_device(cast(g, 'int8'), int8(1));
  assert_on_device(feval(@(n) gpuArray.ones(n, 'int32'), 2), ones(2, 'int32'));
  assert_on_device(eval('gpuArray.colon(1, 2, 5)'), [1 3 5]);
  assert_on_device(gpuArray.linspace(0, 1, 3), [0 0.5 1]);
  assert_on_device([true(1, 'gpuArray'), NaN(1, 'gpuArray'), Inf(1, 'gpuArray')], [1 NaN Inf]);
  assert(cellfun(@underlyingType, {gpuArray.rand(2), randn(2, 'like', g), randi(5, 2, 'uint8', 'gpuArray')}, 'UniformOutput', false), ...
         {'double', 'single', 'uint8'});
  assert(zeros(gpuArray(2), 1), [0; 0]);
end

function containers_keep_gpuarrays()
  g = gpuArray([1 2]);
  s = struct('field', {g, 2 * g});
  s(1).field(2) = 7;
  c = [{g}, g];
  map = containers.Map();
  map('key') = g;
  closure = @() g;
  assert(all(cellfun(@isgpuarray, {s.field, c{:}, map('key'), closure()})));
  assert(count_of('downloads'), 0);
  assert_on_device([s.field], [1 7 2 4]);
  assert(gather(cellfun(@sum, c)), [3 3]);
end

function plain_targets()
  g = gpuArray([1 2]);
  [small, large, empty] = deal(zeros(1, 3), zeros(1, 3), []);
  small(2) = g(2);
  large(2:3) = g;
  empty(2) = g(1);
  undefined(2, :) = g;
  assert(small, [0 2 0]);
  assert_on_device([large, empty], [0 1 2 0 1]);
  assert_on_device(undefined, [0 0; 1 2]);
  assert([7 8 9](g), [7 8]);
  target = zeros(1, 3, 'like', g);
  target(1:2) = g * 1i;
  assert_on_device(target, [1i 2i 0]);
end

function the_device_object()
  global device_under_test;
  device_under_test = gpuDevice();
  d = device_under_test;
  clear -global device_under_test;
  assert(all(ismember({'Name', 'Index', 'TotalMemory', 'AvailableMemory', 'FreeMemory', 'ComputeCapability', ...
                       'DeviceSupported', 'MultiprocessorCount'}, fieldnames(d))));
  assert(~isempty(d) && d.DeviceSupported && d.Index == 1 && gpuDevice(1).Index == 1);
  assert(0 < d.AvailableMemory && d.AvailableMemory <= d.TotalMemory && isfinite(d.TotalMemory));
  g = gpuArray(1:3) + 1;
  wait(d);
  reset(d);
  assert_on_device(g, 2:4);
  assert(error_of(@() gpuDevice(99)).identifier, 'parallel:gpu:device:InvalidIndex');
  assert(gputimeit(@() g + 1) > 0);
end

function looking_for_a_gpu()
  assert([gpuDeviceCount() >= 1, canUseGPU(), parallel.gpu.GPUDevice.isAvailable(), exist('gpuArray', 'file') == 2]);
end

function display_and_files()
  x = [1.5 2; 3 4];
  shown = evalc('x');
  printed = {evalc('disp(x)'), sprintf('%g ', x), num2str(x), mat2str(x)};
  x = gpuArray(x);
  assert(evalc('x'), strrep(shown, 'x =', 'x = gpuArray(double)'));
  assert({evalc('disp(x)'), sprintf('%g ', x), num2str(x), mat2str(x)}, printed);
  nested.inside = {x > 2};
  file = tempname();
  for format = {'-text', '-binary', '-v7'}
    save(format{1}, file, 'x', 'nested');
    assert(load(file), struct('x', [1.5 2; 3 4], 'nested', struct('inside', {{[false false; true true]}})));
  end
  delete(file);
  assert(count_of('fallbacks'), 0);
end

function plots_take_gpuarrays()
  % These need no graphics toolkit.
  g = gpuArray([1 2 2 3 5]);
  assert(outputs(2, @hist, g, 2), outputs(2, @hist, gather(g), 2));
  assert(outputs(2, @stairs, g), outputs(2, @stairs, gather(g)));
  assert(count_of('fallbacks'), 0);
end

function a_shadowed_built_in_is_called()
  folder = tempname();
  mkdir(folder);
  write_file(fullfile(folder, 'psi.m'), 'function y = psi(x), y = x + 1000; end');
  warning('off', 'Octave:shadowed-function', 'local');
  addpath(folder);
  unwind_protect
    assert_on_device(psi(gpuArray(1)), 1001);
  unwind_protect_cleanup
    rmpath(folder);
    delete(fullfile(folder, 'psi.m'));
    rmdir(folder);
  end_unwind_protect
end

function write_file(name, text)
  file = fopen(name, 'w');
  fputs(file, text);
  fclose(file);
end

function text = in_another_octave(variables, program)
  file = [tempname(), '.m'];
  write_file(file, program);
  [~, text] = system(sprintf('%s "%s" --quiet --no-history --path "%s" "%s" 2>&1', variables, ...
                             fullfile(OCTAVE_HOME(), 'bin', 'octave-cli'), fileparts(which('gpuDevice')), file));
  delete(file);
  text = strrep(text, file, 'FILE');
end

function methods_survive_clearing()
  assert(in_another_octave('', 'gpuArray(1); clear all; disp(class(mod(zeros(1, "gpuArray"), 2)))'), "gpuArray\n");
end

function every_function_has_help()
  for file = dir(fullfile(fileparts(which('gpuDevice')), '*.m')).'
    name = file.name(1:end - 2);
    assert(~isempty(strfind(evalc(['help ', name]), 'See also')), name);
  end
end

function matlab_forms()
  x = [1 NaN 3; 4 5 9];
  g = gpuArray(x);
  assert_on_device([sum(g, 'all', 'omitnan'), mean(g, [1 2], 'omitnan'), max(g, [], 'all'), median(g, 'all', 'omitnan'), ...
                    prod(g(2, :), 'all'), min(g(1, :), [], 'includenan'), any(g > 8, 'all'), mode([g, g], 'all')], ...
                   [22, 4.4, 9, 4, 180, NaN, 1, 1], 4);
  assert_on_device(var(g, 0, 2, 'omitnan'), [2; 7], 4);
  assert_on_device(median(g, 2, 'omitnan'), [2; 5]);
  assert_on_device(cumsum(g, 2, 'reverse', 'omitnan'), [4 3 3; 18 14 9]);
  assert_on_device(cummax(g, 2, 'includenan'), [1 NaN NaN; 4 5 9]);
  assert_on_device(sum(gpuArray(ones(2, 3, 4)), [1 3]), [8 8 8]);
end

function no_built_in_fails_on_a_gpuarray()
  A = [4 1; 2 3];
  trials = {};
  for f = {@inv, @det, @fft2, @eig, @svd, @expm, @sqrtm, @pinv, @trace, @cov, @corr, @gcd, @lcm, @besselj, @nthroot, ...
           @primes, @factorial, @cummax, @num2cell, @mat2str, @union, @setdiff, @nchoosek, @poly, @toeplitz, @eps, ...
           @mtimes, @mldivide, @mpower, @blkdiag, @quantile, @normest, @sparse, @dec2bin, @cellfun, @idivide, @nextpow2}
    trials{end + 1} = may_fall_back(trial(-64, @(D, f, x) f(D(x)), f{1}, A));
    trials{end + 1} = may_fall_back(trial(-64, @(D, f, x) f(D(x), 2), f{1}, A));
  end
  evalc('check_trials(trials)');
end

function the_policy_warns_or_refuses()
  program = "g = gpuArray(1:3);\nfor k = 1:3\n  psi(g);\nend\ndisp(done = 1);";
  assert(in_another_octave('ARRAYPORT_FALLBACK=warn', program), ...
         "warning: psi left the device at FILE:3: it has no device form\n1\n");
  assert(regexp(in_another_octave('ARRAYPORT_FALLBACK=error', program), '^error: psi: would leave the device'));
  assert(regexp(in_another_octave('ARRAYPORT_PROVIDER=cpu:9', program), '^error: .*there is no device 9'));
end
