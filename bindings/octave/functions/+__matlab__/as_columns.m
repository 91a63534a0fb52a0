function [columns, restore] = as_columns(name, x, dimensions)
  % X as a matrix, each column of which runs over DIMENSIONS: a vector of them, or 'all'.
  % By default it is the first that is not 1 long. RESTORE puts a matrix with as many
  % columns back in X's layout. NAME is the function that errors name.
  if nargin < 3 || isempty(dimensions)
    dimensions = ifelse(size_equal(x, []), 'all', [find(size(x) ~= 1), 1](1));
  end
  dimensions = gather(dimensions);
  if ischar(dimensions)
    dimensions = 1:ndims(x);
  elseif ~isnumeric(dimensions) || ~isvector(dimensions) || ~isindex(dimensions) ...
         || any(diff(sort(dimensions)) == 0)
    error('%s: the dimensions must be different positive integers, not %s', name, strtrim(disp(dimensions)));
  end
  dimensions = sort(double(dimensions(:).'));
  others = 1:max(ndims(x), dimensions(end));
  others(dimensions) = [];
  order = [dimensions, others];
  extents = [size(x), ones(1, numel(order) - ndims(x))](order);
  kept = extents(numel(dimensions) + 1:end);
  if ~issorted(order)
    x = permute(x, order);
  end
  columns = reshape(x, prod(extents(1:numel(dimensions))), prod(kept));
  restore = @(y) restored(y, [ones(1, numel(dimensions) - 1), kept], order);
end

function y = restored(y, later_extents, order)
  y = reshape(y, [rows(y), later_extents]);
  if ~issorted(order)
    y = ipermute(y, order);
  end
end
