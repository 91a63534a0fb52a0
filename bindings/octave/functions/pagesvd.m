function varargout = pagesvd(varargin)
  % S = pagesvd(X)
  % [U, S, V] = pagesvd(X, ...)
  %
  % The singular value decomposition of each page. 'econ' asks for economy size,
  % and 'vector' or 'matrix' for the form of S. A page that is not finite gives NaN.
  %
  % See also: svd, pagefun.
  varargout = __matlab__.through_device('pagesvd', varargin, nargout);
end
