function varargout = scan(name, x, varargin)
  % cumsum, cumprod, cummax and cummin, with 'reverse', 'omitnan' and 'includenan'.
  is_extreme = strncmp(name, 'cumm', 4);
  [dimension, options] = __matlab__.parse_options(name, varargin, 1, ...
    {'nans', ifelse(is_extreme, 'omitnan includenan', 'includenan omitnan'); ...
     'direction', 'forward reverse'; 'class', 'default double native'});
  if ~isempty(dimension) && ~isscalar(dimension{1})
    error('%s: DIM must be one dimension, not %s', name, strtrim(disp(dimension{1})));
  elseif nargout > 1
    error('arrayport:unsupported', '%s: a second output is not supported with options', name);
  elseif isempty(dimension) && size_equal(x, [])
    dimension = {1};
  end
  [x, restore] = __matlab__.as_columns(name, x, dimension{:});
  directed = ifelse(strcmp(options.direction, 'reverse'), @flipud, @(y) y);
  x = directed(x);
  if ~is_extreme && strcmp(options.nans, 'omitnan') && isfloat(x)
    x(isnan(x)) = strcmp(name, 'cumprod');
  end
  class_option = ifelse(strcmp(options.class, 'default'), {}, {options.class});
  y = feval(name, x, 1, class_option{:});
  if is_extreme && strcmp(options.nans, 'includenan') && isfloat(x)
    y(cumsum(isnan(x), 1) > 0) = NaN;
  end
  varargout = {restore(directed(y))};
end
