function y = nanmedian(x, varargin)
  % Y = nanmedian(X)
  % Y = nanmedian(X, DIMS)
  % Y = nanmedian(X, 'all')
  %
  % The median of the elements that are not NaN.
  %
  % See also: median, nanmean, nanstd.
  y = __matlab__.middle('nanmedian', x, varargin{:}, 'omitnan');
end
