function varargout = license(varargin)
  % Octave's license, except that after arrayport('matlab-compat'), a test or a
  % checkout of 'MATLAB' or 'Distrib_Computing_Toolbox' succeeds.
  if nargin == 2 && any(strcmpi(varargin{1}, {'test', 'checkout'})) ...
      && any(strcmpi(varargin{2}, {'MATLAB', 'Distrib_Computing_Toolbox'}))
    varargout = {true, ''};
  else
    [varargout{1:nargout}] = call_shadowed('license', varargin{:});
  end
end
