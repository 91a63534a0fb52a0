function [y, index] = first_few(name, direction, x, count, varargin)
  % maxk and mink. NaN comes last in both.
  if ~isnumeric(count) || ~isscalar(count) || count < 0 || count ~= fix(count)
    error('%s: K must be a whole number from 0, not %s', name, strtrim(disp(count)));
  end
  [dimension, options] = __matlab__.parse_options(name, varargin, 1, {}, struct('ComparisonMethod', 'auto'));
  [x, restore] = __matlab__.as_columns(name, x, dimension{:});
  needs_placing = strcmp(direction, 'descend') && any(isnan(x(:)));
  [~, index] = __matlab__.sorted(name, x, 1, direction, 'ComparisonMethod', options.ComparisonMethod, ...
                                 'MissingPlacement', ifelse(needs_placing, 'last', 'auto'));
  index = index(1:min(gather(count), rows(x)), :);
  [y, index] = deal(restore(__matlab__.at_rows(x, index)), restore(index));
end
