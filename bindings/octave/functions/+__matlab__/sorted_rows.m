function [y, order] = sorted_rows(name, x, varargin)
  % sortrows, with directions, 'ComparisonMethod' and 'MissingPlacement'.
  [positional, options] = __matlab__.parse_options(name, varargin, 2, {'direction', 'unstated ascend descend'}, ...
    struct('ComparisonMethod', 'auto', 'MissingPlacement', 'auto'));
  keys = 1:columns(x);
  if ~isempty(positional) && isnumeric(positional{1})
    keys = gather(positional{1}(:).');
    positional(1) = [];
  end
  directions = ifelse(isempty(positional), {{options.direction}}, positional){1};
  if ~iscellstr(directions) || ~any(numel(directions) == [1, numel(keys)])
    error('%s: give one direction, or one for each of the %d columns', name, numel(keys));
  elseif ~isequal(directions, {'unstated'})
    checked = @(word) __matlab__.one_of(name, 'direction', word, 'ascend descend');
    keys = abs(keys) .* (1 - 2 * strcmp(cellfun(checked, directions(:).', 'UniformOutput', false), 'descend'));
  end

  order = __matlab__.placed_like((1:rows(x)).', x);
  for key = fliplr(keys)
    [~, moved] = __matlab__.sorted(name, x(order, abs(key)), 1, ifelse(key < 0, 'descend', 'ascend'), ...
      'ComparisonMethod', options.ComparisonMethod, 'MissingPlacement', options.MissingPlacement);
    order = order(moved);
  end
  y = x(order, :);
end
