function y = total(name, x, varargin)
  % sum and prod, over several dimensions and with 'omitnan'.
  [dimensions, options] = __matlab__.parse_options(name, varargin, 1, ...
    {'nans', 'includenan omitnan'; 'class', 'default double native'});
  if ~isempty(dimensions) && isnumeric(dimensions{1}) && ~strcmp(options.class, 'native')
    % Taking the dimensions in turn moves no data, and keeps each sum short.
    __matlab__.as_columns(name, 0, dimensions{1});
    in_turn = sort(gather(dimensions{1}(:).'));
    reduce = @(x, varargin) along_each(name, x, in_turn, varargin);
  else
    [x, restore] = __matlab__.as_columns(name, x, dimensions{:});
    reduce = @(x, varargin) restore(feval(name, x, 1, varargin{:}));
  end
  if strcmp(options.nans, 'omitnan') && isfloat(x)
    x(isnan(x)) = strcmp(name, 'prod');
  end
  class_option = ifelse(strcmp(options.class, 'default'), {}, {options.class});
  y = reduce(x, class_option{:});
end

function x = along_each(name, x, dimensions, class_option)
  for dimension = dimensions
    x = feval(name, x, dimension, class_option{:});
  end
end
