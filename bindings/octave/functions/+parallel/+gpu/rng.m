function varargout = rng(varargin)
  % The older name of gpurng.
  %
  % See also: gpurng.
  [varargout{1:nargout}] = gpurng(varargin{:});
end
