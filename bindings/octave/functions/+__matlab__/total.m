function y = total(name, x, varargin)
  % sum and prod, over several dimensions and with 'omitnan'.
  [dimensions, options] = __matlab__.parse_options(name, varargin, 1, ...
    {'nans', 'includenan omitnan'; 'class', 'default double native'});
  [x, restore] = __matlab__.as_columns(name, x, dimensions{:});
  if strcmp(options.nans, 'omitnan') && isfloat(x)
    x(isnan(x)) = strcmp(name, 'prod');
  end
  class_option = ifelse(strcmp(options.class, 'default'), {}, {options.class});
  y = restore(feval(name, x, 1, class_option{:}));
end
