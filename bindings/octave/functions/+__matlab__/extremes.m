function [low, high] = extremes(name, x, varargin)
  % bounds, over several dimensions.
  __matlab__.parse_options(name, varargin, 1, {'nans', 'omitnan includenan'});
  low = __matlab__.extreme('min', x, [], varargin{:});
  high = __matlab__.extreme('max', x, [], varargin{:});
end
