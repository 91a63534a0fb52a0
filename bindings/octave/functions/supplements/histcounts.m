function [counts, edges, bins] = histcounts(x, varargin)
  % [N, EDGES, BIN] = histcounts(X)
  % [N, EDGES, BIN] = histcounts(X, NBINS)
  % [N, EDGES, BIN] = histcounts(X, EDGES)
  % [N, EDGES, BIN] = histcounts(..., NAME, VALUE)
  %
  % Count the elements of X in each bin. A bin has its left edge, and the last has both.
  % BIN is each element's bin, or 0.
  %
  % The names are 'NumBins', 'BinEdges', 'BinWidth', 'BinLimits', 'BinMethod' ('auto',
  % 'scott', 'fd', 'sturges', 'sqrt' or 'integers') and 'Normalization' ('count',
  % 'countdensity', 'cumcount', 'probability', 'percentage', 'pdf' or 'cdf').
  %
  % See also: discretize, histc, accumarray.
  narginchk(1, Inf);
  [positional, options] = __matlab__.parse_options('histcounts', varargin, 1, {}, struct('NumBins', [], ...
    'BinEdges', [], 'BinWidth', [], 'BinLimits', [], 'BinMethod', 'auto', 'Normalization', 'count'));
  if ~isempty(positional)
    options.(ifelse(isscalar(positional{1}), 'NumBins', 'BinEdges')) = positional{1};
  end
  edges = options.BinEdges(:).';
  if isempty(edges)
    edges = chosen_edges(x, structfun(@gather, options, 'UniformOutput', false));
    edges = cast(edges, ifelse(isa(x, 'single'), 'single', 'double'));
  end
  edges = __matlab__.placed_like(edges, x);
  bins = bin_of('histcounts', x, edges);
  counts = accumarray(bins(:) + 1, 1, [numel(edges), 1])(2:end).';

  kind = __matlab__.one_of('histcounts', 'Normalization', options.Normalization, ...
                           'count countdensity cumcount probability percentage pdf cdf');
  if any(strcmp(kind, {'cumcount', 'cdf'}))
    counts = cumsum(counts);
  end
  if any(strcmp(kind, {'probability', 'percentage', 'pdf', 'cdf'}))
    counts = counts * ifelse(strcmp(kind, 'percentage'), 100, 1) / numel(x);
  end
  if any(strcmp(kind, {'countdensity', 'pdf'}))
    counts = counts ./ diff(double(edges));
  end
end

function edges = chosen_edges(x, options)
  x = double(x(:));
  limits = double(options.BinLimits);
  if isempty(limits)
    x = x(isfinite(x));
    limits = [gather([min(x), max(x)]), 0.5, 0.5](1:2);
  elseif numel(limits) == 2 && limits(1) <= limits(2)
    x = x(x >= limits(1) & x <= limits(2));
  else
    error('histcounts: BinLimits must be two rising numbers, not %s', mat2str(limits));
  end
  [low, high] = deal(limits(1), limits(2));
  is_limited = ~isempty(options.BinLimits);
  count = double(options.NumBins);
  if ~isempty(count) && ~(isscalar(count) && isindex(count))
    error('histcounts: the number of bins must be a positive integer, not %s', mat2str(count));
  end
  method = __matlab__.one_of('histcounts', 'BinMethod', options.BinMethod, 'auto scott fd sturges sqrt integers');
  if strcmp(method, 'auto')
    method = ifelse(~isempty(x) && high - low <= 50 && all(x == round(x)), 'integers', 'scott');
  end

  if ~isempty(options.BinWidth)
    width = double(options.BinWidth);
    if ~(isscalar(width) && width > 0)
      error('histcounts: BinWidth must be a positive number, not %s', mat2str(width));
    end
    first = ifelse(is_limited, low, width * floor(low / width));
    edges = first + width * (0:max(1, ceil((high - first) / width)));
  elseif isempty(count) && strcmp(method, 'integers')
    edges = round(low) - 0.5:round(high) + 0.5;
  else
    width = ifelse(isempty(count), rule_width(x, method, high - low), (high - low) / max([count, 1]));
    if is_limited
      edges = linspace(low, high, [count, max(1, ceil((high - low) / max(width, eps(high))))](1) + 1);
    else
      edges = round_edges(low, high, width, count);
    end
  end
  if is_limited
    edges = [low, edges(edges > low & edges < high), high];
  end
end

function width = rule_width(x, method, span)
  n = numel(x);
  if n < 2
    width = 1;
  elseif strcmp(method, 'sturges')
    width = span / ceil(log2(n) + 1);
  elseif strcmp(method, 'sqrt')
    width = span / ceil(sqrt(n));
  elseif strcmp(method, 'fd')
    width = 2 * max(gather(diff(quantile(x, [0.25; 0.75]))), span / 10) / cbrt(n);
  else
    width = 3.5 * gather(std(x)) / cbrt(n);
  end
end
