function y = nanmean(x, varargin)
  % Y = nanmean(X)
  % Y = nanmean(X, DIMS)
  % Y = nanmean(X, 'all')
  %
  % The mean of the elements that are not NaN.
  %
  % See also: mean, nanmedian, nanstd.
  y = __matlab__.average('nanmean', x, varargin{:}, 'omitnan');
end
