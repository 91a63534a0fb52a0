function varargout = reduction(name, x, varargin)
  % any, all and mode, over several dimensions.
  dimensions = __matlab__.parse_options(name, varargin, 1, {});
  [x, restore] = __matlab__.as_columns(name, x, dimensions{:});
  [varargout{1:max(nargout, 1)}] = feval(name, x, 1);
  varargout = cellfun(restore, varargout, 'UniformOutput', false);
end
