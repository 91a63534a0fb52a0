function varargout = pageinv(varargin)
  % [Y, RCOND] = pageinv(X)
  %
  % Y(:, :, k) = inv(X(:, :, k)). Singular pages are treated as in pagemldivide.
  %
  % See also: pagemldivide.
  varargout = __matlab__.through_device('pageinv', varargin, nargout);
end
