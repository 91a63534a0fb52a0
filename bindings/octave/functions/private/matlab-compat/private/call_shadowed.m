function varargout = call_shadowed(name, varargin)
  % Call the function of Octave's that this folder hides.
  [varargout{1:nargout}] = __arrayport__('call-core', [{name}, varargin]);
end
