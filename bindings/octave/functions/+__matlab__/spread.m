function [y, centre] = spread(name, x, varargin)
  % var and std, over several dimensions, with 'omitnan', and with the mean as a second output.
  [positional, options] = __matlab__.parse_options(name, varargin, 2, {'nans', 'includenan omitnan'});
  [x, restore] = __matlab__.as_columns(name, x, positional{2:end});
  weights = 0;
  if ~isempty(positional) && ~isempty(positional{1})
    weights = positional{1}(:);
  end
  is_sample = isequal(weights, 0);
  if isscalar(weights) && (is_sample || weights == 1)
    weights = ones(rows(x), 1);
  elseif ~isnumeric(weights) || numel(weights) ~= rows(x) || any(weights < 0)
    error('%s: W must be 0, 1, or %d weights that are not negative', name, rows(x));
  end

  if ~isfloat(x)
    x = double(x);
  end
  is_omitted = isnan(x) & strcmp(options.nans, 'omitnan');
  weights = weights .* ~is_omitted;
  x(is_omitted) = 0;
  count = sum(weights, 1);
  centre = sum(weights .* x, 1) ./ count;
  deviations = x - centre;
  deviations(is_omitted) = 0;
  y = sum(weights .* abs(deviations) .^ 2, 1) ./ (count - (is_sample & count > 1));
  if strcmp(name, 'std')
    y = sqrt(y);
  end
  [y, centre] = deal(restore(y), restore(centre));
end
