function [y, order] = sorted(name, x, varargin)
  % sort, with 'ComparisonMethod' and 'MissingPlacement'.
  [dimension, options] = __matlab__.parse_options(name, varargin, 1, {'direction', 'ascend descend'}, ...
    struct('ComparisonMethod', 'auto', 'MissingPlacement', 'auto'));
  if isempty(dimension) && size_equal(x, [])
    dimension = {1};
  end
  [x, restore] = __matlab__.as_columns(name, x, dimension{:});
  keys = __matlab__.comparison_keys(name, x, options.ComparisonMethod);
  directions = repmat({options.direction}, size(keys));
  placement = __matlab__.one_of(name, 'MissingPlacement', options.MissingPlacement, 'auto first last');
  if ~strcmp(placement, 'auto') && isfloat(x)
    keys = [{isnan(x)}, keys];
    directions = [{ifelse(strcmp(placement, 'last'), 'ascend', 'descend')}, directions];
  end

  % Each sort is stable, so the key that matters most goes last.
  [~, order] = sort(keys{end}, 1, directions{end});
  for k = numel(keys) - 1:-1:1
    [~, moved] = sort(__matlab__.at_rows(keys{k}, order), 1, directions{k});
    order = __matlab__.at_rows(order, moved);
  end
  [y, order] = deal(restore(__matlab__.at_rows(x, order)), restore(order));
end
