function [y, index] = extreme(name, x, other, varargin)
  % max and min, over several dimensions, and with 'includenan', 'linear' and 'ComparisonMethod'.
  [dimensions, options] = __matlab__.parse_options(name, varargin, size_equal(other, []), ...
    {'nans', 'omitnan includenan'; 'index', 'subscript linear'}, struct('ComparisonMethod', 'auto'));
  if ~size_equal(other, [])
    [x, other] = deal(x + zeros(size(other)), other + zeros(size(x)));
    y = reshape(of_columns(name, [x(:).'; other(:).'], options, false), size(x));
    return;
  end
  if isempty(dimensions) && size_equal(x, [])
    dimensions = {1};
  end
  [lines, restore] = __matlab__.as_columns(name, x, dimensions{:});
  [y, index] = of_columns(name, lines, options, nargout > 1);
  y = restore(y);
  if nargout < 2
    return;
  end
  is_over_several = ~isempty(dimensions) && ~isscalar(dimensions{1});
  if strcmp(options.index, 'linear') || is_over_several
    places = reshape(__matlab__.placed_like(1:numel(x), x), size(x));
    index = __matlab__.at_rows(__matlab__.as_columns(name, places, dimensions{:}), index);
  end
  index = restore(index);
end

function [y, index] = of_columns(name, x, options, needs_index)
  keys = __matlab__.comparison_keys(name, x, options.ComparisonMethod);
  takes_nan = strcmp(options.nans, 'includenan');
  index = [];
  if isscalar(keys) && ~takes_nan && ~needs_index
    y = feval(name, x, [], 1);
    return;
  end
  [best, index] = feval(name, keys{1}, [], 1);
  if ~isscalar(keys) && ~isempty(x)
    tie_breaker = double(keys{2});
    tie_breaker(keys{1} ~= best | isnan(x)) = NaN;
    [~, index] = feval(name, tie_breaker, [], 1);
  end
  if takes_nan
    [has_nan, first_nan] = max(isnan(x), [], 1);
    index = merge(has_nan, first_nan, index);
  end
  y = __matlab__.at_rows(x, index);
end
