function varargout = version(varargin)
  % Octave's version, except that after arrayport('matlab-compat'),
  % version('-release') gives a MATLAB release.
  if isequal(varargin, {'-release'})
    [~, release] = claimed_products();
    varargout = {release(2:end)};
  else
    [varargout{1:max(nargout, 1)}] = call_shadowed('version', varargin{:});
  end
end
