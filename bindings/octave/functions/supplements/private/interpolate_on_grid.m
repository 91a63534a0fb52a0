function y = interpolate_on_grid(grids, values, method, extrapolation, points)
  % The work of griddedInterpolant. Without POINTS, it only checks the rest.
  name = 'griddedInterpolant';
  rank = numel(grids);
  method = __matlab__.one_of(name, 'method', method, ['linear nearest previous next cubic spline', repmat(' pchip', 1, rank == 1)]);
  extrapolation = __matlab__.one_of(name, 'extrapolation', extrapolation, ['none nearest ', method]);
  extents = cellfun(@numel, grids);
  if rank == 1 && isvector(values)
    values = values(:);
  end
  if ~isfloat(values) || ~isequal(size(values, 1:rank), extents) || any(extents < 2)
    error('%s: a grid of %s does not suit %s %s values', name, mat2str(extents), mat2str(size(values)), class(values));
  elseif ~all(cellfun(@(grid) gather(all(diff(grid) > 0)), grids))
    error('%s: the grid must rise along each dimension, as those of ndgrid do', name);
  elseif nargin < 5
    return;
  end

  points = coordinates(points, rank);
  if any(cellfun(@isgpuarray, [points, grids, {values}]))
    [grids, points, values] = deal(cellfun(@gpuArray, grids, 'UniformOutput', false), ...
                                   cellfun(@gpuArray, points, 'UniformOutput', false), gpuArray(values));
  end
  shape = size(points{1});
  is_unknown = false;
  for k = 1:rank
    [grids{k}, points{k}] = deal(grids{k}(:), points{k}(:));
    held = min(max(points{k}, grids{k}(1)), grids{k}(end));
    is_unknown = is_unknown | isnan(points{k}) | (strcmp(extrapolation, 'none') & held ~= points{k});
    points{k} = ifelse(strcmp(extrapolation, 'nearest'), held, points{k});
  end
  % Further dimensions of the values are further functions on the same grid.
  sets = size(values)(rank + 1:end);
  values = reshape(values, prod(extents), []);
  if strcmp(method, 'pchip')
    y = reshape(pchip(grids{1}, values.', points{1}), columns(values), []).';
  else
    y = weighted_sum(grids, values, method, points);
  end
  y(is_unknown & true(1, columns(y))) = NaN;
  y = reshape(y, [ifelse(~isempty(sets) && prod(sets) > 1 && shape(end) == 1, shape(1), shape), sets]);
end

function points = coordinates(points, rank)
  % One array for each dimension, all of one size.
  if isscalar(points) && iscell(points{1})
    points = cellfun(@vec, points{1}, 'UniformOutput', false);
    if rank > 1
      [points{:}] = ndgrid(points{:});
    end
  elseif isscalar(points) && rank > 1
    points = num2cell(points{1}, 1);
  end
  if numel(points) ~= rank || ~size_equal(points{:})
    error('griddedInterpolant: give %d arrays of coordinates, all of one size', rank);
  end
end

function y = weighted_sum(grids, values, method, points)
  % Along each dimension a point has a few taps, each a subscript and a weight. A cubic also taps
  % slopes, which stand after the values.
  [places, weights, stride] = deal({1}, {1}, 1);
  for k = 1:numel(grids)
    [offsets, shares] = taps(grids{k}, method, points{k});
    n = numel(grids{k});
    if any(strcmp(method, {'cubic', 'spline'}))
      values = with_slopes(grids{k}, reshape(values, stride, n, []), method, columns(values));
      n *= 2;
    end
    [old, new] = find(true(numel(places), numel(offsets)));
    places = cellfun(@(place, offset) place + stride * offset, places(old)(:), offsets(new)(:), 'UniformOutput', false);
    weights = cellfun(@times, weights(old)(:), shares(new)(:), 'UniformOutput', false);
    stride *= n;
  end
  y = 0;
  for k = 1:numel(places)
    term = weights{k} .* values(places{k}, :);
    % A tap with no weight must not bring in its Inf or NaN.
    term(weights{k} == 0 & true(1, columns(term))) = 0;
    y = y + term;
  end
end

function [offsets, shares] = taps(grid, method, x)
  cell_start = lookup(grid, x, 'lr');
  width = grid(cell_start + 1) - grid(cell_start);
  t = (x - grid(cell_start)) ./ width;
  first = cell_start - 1;
  switch method
    case 'linear'
      [offsets, shares] = deal({first, first + 1}, {1 - t, t});
    case 'nearest'
      [offsets, shares] = deal({first + (t >= 0.5)}, {1});
    case 'previous'
      [offsets, shares] = deal({first + (t >= 1)}, {merge(t < 0, NaN, 1)});
    case 'next'
      [offsets, shares] = deal({first + (t > 0)}, {merge(t > 1, NaN, 1)});
    otherwise
      offsets = {first, first + 1, first + numel(grid), first + numel(grid) + 1};
      shares = {(1 + 2 * t) .* (1 - t) .^ 2, (3 - 2 * t) .* t .^ 2, width .* t .* (1 - t) .^ 2, width .* t .^ 2 .* (t - 1)};
  end
end

function values = with_slopes(grid, values, method, sets)
  % Appends the slopes along the second dimension of VALUES.
  lines = reshape(permute(values, [1 3 2]), [], numel(grid));
  if strcmp(method, 'spline') || numel(grid) < 3
    slopes = reshape(ppval(ppder(spline(grid, lines)), grid.'), size(lines));
  else
    % Cubic convolution has central differences, and a parabola's slope at each end.
    wide = [lines(:, 1:3) * [3; -3; 1], lines, lines(:, end - 2:end) * [1; -3; 3]];
    slopes = (wide(:, 3:end) - wide(:, 1:end - 2)) ./ (2 * gradient(grid.'));
  end
  values = reshape(permute(reshape([lines, slopes], rows(values), [], 2 * numel(grid)), [1 3 2]), [], sets);
end
