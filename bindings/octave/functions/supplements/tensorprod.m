function varargout = tensorprod(varargin)
  % C = tensorprod(A, B)
  % C = tensorprod(A, B, DIM_A, DIM_B)
  % C = tensorprod(A, B, DIM)
  % C = tensorprod(A, B, 'all')
  % C = tensorprod(..., 'NumDimensionsA', N)
  %
  % Multiply two arrays, and sum over each pair of dimensions DIM_A(k) and
  % DIM_B(k). C has the other dimensions of A, counted up to N, and then those of B.
  %
  % See also: pagemtimes, kron.
  varargout = __matlab__.through_device('tensorprod', varargin, nargout);
end
