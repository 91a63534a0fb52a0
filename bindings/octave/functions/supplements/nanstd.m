function y = nanstd(x, varargin)
  % Y = nanstd(X)
  % Y = nanstd(X, W, DIMS)
  % Y = nanstd(X, W, 'all')
  %
  % The standard deviation of the elements that are not NaN. W is as for std.
  %
  % See also: std, nanmean, nanmedian.
  y = sqrt(__matlab__.spread('nanstd', x, varargin{:}, 'omitnan'));
end
