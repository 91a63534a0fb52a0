function y = moving(name, x, window, varargin)
  % movsum, movmean and their kin, along any dimension. As in Octave, the result is double.
  skips_nan = any(strcmp(name, {'movmax', 'movmin'}));
  is_spread = any(strcmp(name, {'movstd', 'movvar'}));
  nans = ifelse(skips_nan, 'omitnan includenan', 'includenan omitnan');
  settings = struct('Endpoints', 'shrink', 'dim', [], 'nancond', 'includenan');
  if strcmp(name, 'movmad')
    settings.method = ifelse(compare_versions(OCTAVE_VERSION, '10', '<'), 'mean', 'median');
  end
  [positional, options] = __matlab__.parse_options(name, varargin, 1 + is_spread, {'nans', nans}, settings);
  variant = 0;
  if is_spread && ~isempty(positional)
    [variant, positional] = deal(positional{1}, positional(2:end));
  elseif strcmp(name, 'movmad')
    variant = lower(options.method);
  end
  if is_spread && ~isempty(variant) && ~isequal(variant, 0) && ~isequal(variant, 1)
    error('%s: OPT must be 0 or 1', name);
  elseif strcmp(name, 'movmad') && ~any(strcmp(variant, {'mean', 'median'}))
    error('movmad: METHOD must be either MEAN or MEDIAN');
  end
  [x, restore] = __matlab__.as_columns(name, x, [positional, {options.dim}]{1});
  omits_nan = any(strcmpi('omitnan', {options.nans, options.nancond}));

  [values, is_outside] = windows(name, ifelse(isfloat(x), x, double(x)), gather(window), options.Endpoints);
  has_nan = any(isnan(values) & ~is_outside, 1);
  values(is_outside & true(1, 1, columns(x))) = NaN;
  y = statistic(name(4:end), values, variant);
  if ~omits_nan
    y(has_nan) = NaN;
  end
  y = restore(double(reshape(y, columns(values), columns(x))));
end

function [values, is_outside] = windows(name, x, window, ends)
  % values(:, i, j) is the window around x(i, j). A shrinking one leaves out what IS_OUTSIDE marks.
  if ~isnumeric(window) || ~any(numel(window) == 1:2) || any(window < isscalar(window) | window ~= fix(window))
    error('%s: the window must be a whole length, or two whole reaches, not %s', name, strtrim(disp(window)));
  elseif isscalar(window)
    window = floor([window, window - 1] / 2);
  end
  filler = NaN;
  if isnumeric(ends) && isscalar(ends)
    [filler, ends] = deal(ends, 'fill');
  end
  ends = __matlab__.one_of(name, 'Endpoints', ends, 'shrink discard fill same periodic');
  n = rows(x);
  centres = ifelse(strcmp(ends, 'discard'), window(1) + 1:n - window(2), 1:n);
  places = __matlab__.placed_like(centres, x) + (-window(1):window(2)).';
  inside = ifelse(strcmp(ends, 'periodic'), mod(places - 1, n) + 1, min(max(places, 1), n));
  values = reshape(x(inside, :), [size(places), columns(x)]);
  if strcmp(ends, 'fill')
    values(places ~= inside & true(1, 1, columns(x))) = filler;
  end
  is_outside = places ~= inside & strcmp(ends, 'shrink');
end

function y = statistic(kind, values, variant)
  % Over the first dimension, and without NaN. VARIANT is the weight of a spread, or the centre of mad.
  switch kind
    case {'sum', 'prod'}
      y = __matlab__.total(kind, values, 1, 'omitnan');
    case {'max', 'min'}
      y = feval(kind, values, [], 1);
    case 'mean'
      y = __matlab__.average(kind, values, 1, 'omitnan');
    case 'median'
      y = __matlab__.middle(kind, values, 1, 'omitnan');
    case {'std', 'var'}
      y = __matlab__.spread(kind, values, variant, 1, 'omitnan');
    case 'mad'
      y = statistic(variant, abs(values - statistic(variant, values)));
  end
end
