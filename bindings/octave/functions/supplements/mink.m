function [y, index] = mink(x, count, varargin)
  % [Y, INDEX] = mink(X, K)
  % [Y, INDEX] = mink(X, K, DIM)
  % [Y, INDEX] = mink(..., 'ComparisonMethod', METHOD)
  %
  % The K smallest elements along a dimension, smallest first, and where they were.
  %
  % See also: maxk, min, sort.
  narginchk(2, 5);
  [y, index] = first_few('mink', 'ascend', x, count, varargin{:});
end
