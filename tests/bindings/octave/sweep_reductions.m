function sweep_reductions()
  % Reductions, scans and sorts, by types, by shapes and along every dimension.
  along = {@sum, @prod, @sumsq, @mean, @any, @all, @cumsum, @cumprod, @median, @sort, @vecnorm_along, ...
           @native_sum, @(x, varargin) var(x, [], varargin{:}), @(x, varargin) std(x, 1, varargin{:}), ...
           @(x, varargin) outputs(2, @sort, x, varargin{:}, 'descend'), @(x, varargin) outputs(2, @sort, x, varargin{:}), ...
           @(x, varargin) extremes(@min, x, varargin{:}), @(x, varargin) extremes(@max, x, varargin{:}), ...
           @(x, varargin) outputs(2, @cummin, x, varargin{:}), @(x, varargin) outputs(2, @cummax, x, varargin{:}), ...
           @(x, varargin) outputs(2, @mode, x, varargin{:}), @(x, varargin) diff(x, 1, varargin{:}), ...
           @(x, varargin) dot(x, x, varargin{:})};
  trials = {};
  for type = all_types()
    arrays = cellfun(@(shape) ordinary(type{1}, shape), {[1 1], [1 9], [8 1], [6 5], [3 1 4], [0 0], [0 3], [2 0]}, 'UniformOutput', false);
    if any(strcmp(type{1}, {'double', 'single'}))
      arrays{end + 1} = cast([NaN 1 -Inf 2; NaN NaN 0 2; NaN 3 5 -1], type{1});
    end
    for x = arrays
      for f = along(~cellfun(@(f) isequal(f, @all) && any(isnan(x{1}(:))), along))  % see exceptions.m
        for dimension = {{}, {1}, {2}, {3}}
          row = trial(-32, @(D, f, x, dimension) f(D(x), dimension{:}), f{1}, x{1}, dimension{1});
          trials{end + 1} = may_fall_back(row, isempty(x{1}) || (numel(x{1}) == 1 && isequal(dimension{1}, {3})) ...
                                               || (iscomplex(x{1}) && ~isempty(strfind(func2str(f{1}), 'cumm'))));
        end
      end
    end
  end
  large = ordinary('double', [301 263]);
  for f = along([1, 3:7, 9:end])
    for dimension = 1:2
      % The error of Octave's own sums grows with their length.
      trials{end + 1} = trial(-numel(large) / 16, @(D, f, x, dimension) {f(D(x), dimension), f(D(x).', dimension), f(D(x)(:), 1)}, f{1}, large, dimension);
    end
  end
  trials{end + 1} = trial(0, @(D) {prod(D(0:3000)), cumprod(D(0:5000))});
  check_trials(trials);
end

function total = native_sum(x, varargin)
  total = sum(x, varargin{:}, 'native');
end

function length = vecnorm_along(x, varargin)
  length = vecnorm(x, 2, varargin{:});
end

function values = extremes(f, x, varargin)
  if isempty(varargin)
    values = outputs(2, f, x);
  else
    values = outputs(2, f, x, [], varargin{:});
  end
end
