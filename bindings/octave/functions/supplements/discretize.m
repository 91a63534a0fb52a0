function [y, edges] = discretize(x, edges, varargin)
  % Y = discretize(X, EDGES)
  % [Y, EDGES] = discretize(X, NBINS)
  % Y = discretize(X, EDGES, VALUES)
  % Y = discretize(..., 'IncludedEdge', 'right')
  %
  % The bin of each element of X, or that bin's element of VALUES. Outside the bins
  % it is NaN. A bin has its left edge, or its right one, and the outermost has both.
  %
  % See also: histcounts, lookup.
  narginchk(2, Inf);
  [values, options] = __matlab__.parse_options('discretize', varargin, 1, {}, struct('IncludedEdge', 'left'));
  if isscalar(edges)
    [~, edges] = histcounts(x, edges);
  end
  if strcmp(__matlab__.one_of('discretize', 'IncludedEdge', options.IncludedEdge, 'left right'), 'left')
    bins = bin_of('discretize', x, edges);
  else
    bins = mod(-bin_of('discretize', -ifelse(isfloat(x), x, double(x)), -double(edges(end:-1:1))), numel(edges));
  end
  labels = [values, {1:numel(edges) - 1}]{1};
  if numel(labels) ~= numel(edges) - 1
    error('discretize: there are %d VALUES for %d bins', numel(labels), numel(edges) - 1);
  end
  if iscell(labels)
    labels = [{''}, labels(:).'];
  else
    labels = __matlab__.placed_like([NaN, labels(:).'], bins);
  end
  y = reshape(labels(bins + 1), size(x));
end
