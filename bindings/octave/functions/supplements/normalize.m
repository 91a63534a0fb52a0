function [y, centre, scale] = normalize(x, varargin)
  % [Y, CENTRE, SCALE] = normalize(X)
  % [Y, CENTRE, SCALE] = normalize(X, DIM)
  % [Y, CENTRE, SCALE] = normalize(..., METHOD, TYPE)
  %
  % Y is (X - CENTRE) ./ SCALE along a dimension. NaN is passed over.
  %
  %   METHOD       TYPE, of which the first is the default
  %   'zscore'     'std' or 'robust'
  %   'norm'       2, or any other p
  %   'range'      [0 1], or any other interval
  %   'center'     'mean', 'median' or an array
  %   'scale'      'std', 'mad', 'first', 'iqr' or an array
  %   'medianiqr'
  %
  % 'center' and 'scale' may be given together.
  %
  % See also: zscore, rescale, vecnorm.
  narginchk(1, Inf);
  if ~isfloat(x)
    error('normalize: X must be single or double, not %s', class(x));
  end
  dimension = [find(size(x) ~= 1), 1](1);
  if ~isempty(varargin) && isnumeric(varargin{1})
    [dimension, varargin] = deal(varargin{1}, varargin(2:end));
  end
  of = @(what) statistic(what, x, dimension);
  methods = 'zscore norm range center scale medianiqr';
  words = ifelse(isempty(varargin), {'zscore'}, varargin);
  [centre, scale] = deal(0, 1);
  while ~isempty(words)
    method = __matlab__.one_of('normalize', 'method', words{1}, methods);
    has_type = numel(words) > 1 && ~any(strcmpi(words{2}, {'center', 'scale'}));
    [type, words] = deal(words(2:1 + has_type), words(2 + has_type:end));
    type_or = @(default) [type, {default}]{1};
    switch method
      case 'zscore'
        is_robust = strcmp(__matlab__.one_of('normalize', 'type', type_or('std'), 'std robust'), 'robust');
        [centre, scale] = deal(of(ifelse(is_robust, 'median', 'mean')), of(ifelse(is_robust, 'mad', 'std')));
      case 'norm'
        scale = vecnorm(merge(isnan(x), zeros(class(x)), x), type_or(2), dimension);
      case 'range'
        interval = type_or([0 1]);
        low = min(x, [], dimension);
        span = max(x, [], dimension) - low;
        scale = (span + (span == 0)) / diff(interval);
        centre = low - interval(1) * scale;
      case 'center'
        centre = of(type_or('mean'));
      case 'scale'
        scale = of(type_or('std'));
      case 'medianiqr'
        [centre, scale] = deal(of('median'), of('iqr'));
    end
  end
  y = (x - centre) ./ scale;
end

function y = statistic(what, x, dimension)
  if isnumeric(what)
    y = what;
    return;
  end
  switch __matlab__.one_of('normalize', 'type', what, 'mean median std mad first iqr')
    case 'mean'
      y = __matlab__.average('normalize', x, dimension, 'omitnan');
    case 'median'
      y = __matlab__.middle('normalize', x, dimension, 'omitnan');
    case 'std'
      y = __matlab__.spread('std', x, 0, dimension, 'omitnan');
    case 'mad'
      y = statistic('median', abs(x - statistic('median', x, dimension)), dimension);
    case 'first'
      [x, restore] = __matlab__.as_columns('normalize', x, dimension);
      y = restore(x(1, :));
    case 'iqr'
      y = diff(quantile(x, [0.25, 0.75], dimension), 1, dimension);
  end
end
