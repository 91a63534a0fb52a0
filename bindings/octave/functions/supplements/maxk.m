function [y, index] = maxk(x, count, varargin)
  % [Y, INDEX] = maxk(X, K)
  % [Y, INDEX] = maxk(X, K, DIM)
  % [Y, INDEX] = maxk(..., 'ComparisonMethod', METHOD)
  %
  % The K largest elements along a dimension, largest first, and where they were.
  %
  % See also: mink, max, sort.
  narginchk(2, 5);
  [y, index] = first_few('maxk', 'descend', x, count, varargin{:});
end
