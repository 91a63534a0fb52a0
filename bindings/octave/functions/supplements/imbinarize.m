function y = imbinarize(x, threshold = 'global', varargin)
  % BW = imbinarize(X)
  % BW = imbinarize(X, T)
  % BW = imbinarize(X, 'adaptive', 'Sensitivity', S, 'ForegroundPolarity', 'dark')
  %
  % True where the image X is above a threshold. T runs from 0 to 1 over the range of
  % an integer class, and is by default Otsu's. An adaptive threshold follows the mean
  % of the surroundings, which are an eighth of the image wide.
  %
  % See also: graythresh, im2bw.
  if ~isnumeric(x) || ~isreal(x)
    error('imbinarize: the image must be real numbers, not %s', ifelse(iscomplex(x), 'complex', class(x)));
  end
  [~, options] = __matlab__.parse_options('imbinarize', varargin, 0, {}, ...
    struct('Sensitivity', 0.5, 'ForegroundPolarity', 'bright'));
  [low, span] = deal(0, 1);
  if isinteger(x)
    [low, span] = deal(double(intmin(x)), double(intmax(x)) - double(intmin(x)));
    x = double(x);
  end
  if ischar(threshold)
    is_adaptive = strcmp(__matlab__.one_of('imbinarize', 'method', threshold, 'global adaptive'), 'adaptive');
    threshold = feval(ifelse(is_adaptive, @local_threshold, @otsu_threshold), (x - low) / span, options);
  end
  y = x > low + span * threshold;
end

function threshold = otsu_threshold(levels, ~)
  % The split of 256 levels with the most variance between its two sides.
  shares = accumarray(double(uint8(255 * levels(:))) + 1, 1, [256, 1]) / numel(levels);
  below = cumsum(shares);
  moment = cumsum(shares .* (0:255).');
  between = (moment(end) * below - moment) .^ 2 ./ (below .* (below(end) - below));
  between(~isfinite(between)) = -1;
  threshold = ifelse(max(between) < 0, 0, mean(find(between == max(between)) - 1) / 255);
end

function threshold = local_threshold(levels, options)
  reach = floor(size(levels) / 16);
  means = padded(levels, reach, 'replicate');
  for dimension = 1:ndims(levels)
    side = 2 * reach(dimension) + 1;
    means = convn(means, ones([ones(1, dimension - 1), side, 1]) / side, 'valid');
  end
  is_dark = strcmp(__matlab__.one_of('imbinarize', 'ForegroundPolarity', options.ForegroundPolarity, 'bright dark'), 'dark');
  threshold = min(max(means * ifelse(is_dark, 0.4 + options.Sensitivity, 1.6 - options.Sensitivity), 0), 1);
end
