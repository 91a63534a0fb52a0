function varargout = pagemtimes(varargin)
  % Z = pagemtimes(X, Y)
  % Z = pagemtimes(X, TRANSP_X, Y, TRANSP_Y)
  %
  % Z(:, :, k) = X(:, :, k) * Y(:, :, k), where dimensions past the second
  % broadcast. Each TRANSP is 'none', 'transpose' or 'ctranspose'.
  %
  % See also: pagemldivide, pagefun, tensorprod.
  varargout = __matlab__.through_device('pagemtimes', varargin, nargout);
end
