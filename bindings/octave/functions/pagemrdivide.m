function varargout = pagemrdivide(varargin)
  % [X, RCOND] = pagemrdivide(B, A)
  % [X, RCOND] = pagemrdivide(B, A, TRANSP_A)
  %
  % X(:, :, k) = B(:, :, k) / A(:, :, k), as for pagemldivide.
  %
  % See also: pagemldivide.
  varargout = __matlab__.through_device('pagemrdivide', varargin, nargout);
end
