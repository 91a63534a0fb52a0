function sweep_elementwise()
  % Operators and mathematical functions, by types, by special values and by shapes.
  check_trials([of_one_argument(), of_two_arguments(), across_shapes()]);
end

function ulps = bound(exact, varargin)
  % The bounds of docs/gpuarray.md.
  if any(cellfun(@iscomplex, varargin))
    ulps = 32;
  else
    ulps = 16 * ~exact;
  end
end

function trials = of_one_argument()
  exact = {@uminus, @uplus, @not, @abs, @sign, @floor, @ceil, @round, @fix, @real, @imag, @conj, @isnan, ...
           @isinf, @isfinite, @isna, @complex, @double, @single, @logical, @int8, @uint8, @int16, @uint16, ...
           @int32, @uint32, @int64, @uint64, @(x) x .^ 2, @(x) x .^ 3, @(x) signbit(x) ~= 0};
  rounded = {@sqrt, @cbrt, @exp, @expm1, @log, @log2, @log10, @log1p, @sin, @cos, @tan, @asin, @acos, @atan, ...
             @sinh, @cosh, @tanh, @asinh, @acosh, @atanh, @erf, @erfc, @erfcx, @erfinv, @erfcinv, @gamma, ...
             @lgamma, @arg, @(x) x .^ 0.5, @(x) x .^ -1, @(x) x .^ 4, @(x) x .^ 1.5, @(x) 2 .^ x, @sec, ...
             @acot, @deg2rad};
  functions = [exact, rounded];
  trials = {};
  for type = all_types()
    x = specials(type{1});
    for k = 1:numel(functions)
      ulps = bound(k <= numel(exact), x);
      y = x(~(isequal(functions{k}, @erfcinv) & x > 0 & x < 1e-3));  % see exceptions.m
      y = y(~(isequal(functions{k}, @lgamma) & isa(y, 'single') & y < 0 & y == fix(y)));  % likewise
      trials{end + 1} = trial(ulps, @(D, f, x) f(D(x)), functions{k}, y);
      if isfloat(x)  % these stay in the reals, and have no NaN
        trials{end + 1} = trial(ulps, @(D, f, x) f(D(x)), functions{k}, y(y > 0 & y < 1));
      end
    end
  end
end

function trials = of_two_arguments()
  exact = {@plus, @minus, @times, @rdivide, @ldivide, @eq, @ne, @lt, @le, @gt, @ge, @and, @or, @xor, @mod, ...
           @rem, @min, @max, @bitand, @bitor, @bitxor, @complex};
  rounded = {@power, @atan2, @hypot};
  functions = [exact, rounded];
  trials = {};
  for left = all_types()
    for right = all_types()
      [a, b] = ndgrid(specials(left{1}), specials(right{1}));
      for k = 1:numel(functions)
        f = functions{k};
        [x, y] = within_contract(func2str(f), a, b);
        ulps = ifelse(isequal(f, @power), 512, bound(k <= numel(exact), x, y));
        mixes_signs = any(strcmp(func2str(f), {'min', 'max'})) && isinteger(x) && isinteger(y) && (left{1}(1) ~= right{1}(1));
        drops_parts = (iscomplex(x) || iscomplex(y)) && any(strcmp(func2str(f), {'bitand', 'bitor', 'bitxor', 'complex'}));
        trials{end + 1} = may_fall_back(trial(ulps, @(D, f, a, b) f(D(a), D(b)), f, x, y), mixes_signs || drops_parts);
      end
    end
    x = specials(left{1});
    for f = exact(1:18)
      for scalar = {0, 2.5, single(-3), int8(2), true, 1 + 2i}
        mixes_signs = any(strcmp(func2str(f{1}), {'min', 'max'})) && isinteger(scalar{1}) && left{1}(1) == 'u';
        trials{end + 1} = may_fall_back(trial(bound(true, x, scalar{1}), @(D, f, a, b) {f(D(a), b), f(b, D(a))}, f{1}, x, scalar{1}), mixes_signs);
      end
    end
  end
end

function [a, b] = within_contract(name, a, b)
  % Leaves out what exceptions.m covers.
  kept = true(size(a));
  is_wide = @(x) any(strcmp(class(x), {'int64', 'uint64'}));
  switch name
    case {'mod', 'rem'}
      kept = ~(real(double(a)) <= -2^31 & round(double(b)) == -1);
    case {'times', 'rdivide', 'ldivide'}
      if is_wide(a) || is_wide(b)
        kept = a ~= -0.5 & b ~= -0.5 & (max(abs(double(a)), abs(double(b))) < 2^53 | (a == fix(a) & b == fix(b)));
      end
    case 'minus'
      kept = ~(isnan(a) & isa(b, 'uint64'));
    case {'and', 'or', 'xor'}  % or every case would be an error
      kept = ~isnan(a) & ~isnan(b);
    case 'power'  % a complex power has no useful bound once its logarithm is huge
      kept = isfinite(a) & abs(double(b)) < 8 & a ~= 0;
  end
  a = a(kept);
  b = b(kept);
end

function trials = across_shapes()
  shapes = {[0 0], [1 1], [0 3], [3 0], [1 3], [3 1], [3 3], [7 5], [7 1], [1 5], [7 5 3], [1 1 3], [7 1 3], [2 0 2], [1031 1]};
  trials = {};
  for left = shapes
    for right = shapes
      a = ordinary('double', left{1});
      b = ordinary('single', right{1});
      for f = {@minus, @times, @le, @and, @max, @mod, @hypot, @power}
        trials{end + 1} = trial(16, @(D, f, a, b) f(D(abs(a)), D(b)), f{1}, a, b);
      end
      trials{end + 1} = trial(0, @(D, a, b) {bsxfun(@plus, D(a), b), a - D(b)}, a, b);
    end
  end
  views = {@(x) x.', @(x) x', @(x) x(end:-1:1, :), @(x) x(2:3:end, 2:end), @(x) x(:, 4), @(x) x(5, :), ...
           @(x) permute(reshape(x, 7, 5, []), [3 1 2]), @(x) repmat(x(1:3, 1:2), 2, 3), @(x) x(:)};
  for type = all_types()
    for view = views
      trials{end + 1} = trial(0, @(D, v, x) v(D(x)) + v(D(x) + D(x)), view{1}, ordinary(type{1}, [35 41]));
    end
  end
end
