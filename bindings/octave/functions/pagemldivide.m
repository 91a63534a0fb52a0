function varargout = pagemldivide(varargin)
  % [X, RCOND] = pagemldivide(A, B)
  % [X, RCOND] = pagemldivide(A, TRANSP_A, B)
  %
  % X(:, :, k) = A(:, :, k) \ B(:, :, k), where dimensions past the second
  % broadcast. Unless RCOND is asked for, a warning names the first singular page,
  % counted from 0. The other pages are still right.
  %
  % See also: pagemrdivide, pageinv, pagemtimes.
  varargout = __matlab__.through_device('pagemldivide', varargin, nargout);
end
