function y = average(name, x, varargin)
  % mean, over several dimensions and with 'omitnan'.
  [dimensions, options] = __matlab__.parse_options(name, varargin, 1, ...
    {'nans', 'includenan omitnan'; 'class', 'default double native'});
  [x, restore] = __matlab__.as_columns(name, x, dimensions{:});
  if strcmp(options.class, 'double')
    x = double(x);
  end
  count = rows(x);
  if strcmp(options.nans, 'omitnan') && isfloat(x)
    count = sum(~isnan(x), 1);
    x(isnan(x)) = 0;
  end
  y = restore(sum(x, 1) ./ count);
  if strcmp(options.class, 'native') && isinteger(x)
    y = cast(y, class(x));
  end
end
