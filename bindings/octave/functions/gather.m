function varargout = gather(varargin)
  % X = gather(G)
  % [X1, X2, ...] = gather(G1, G2, ...)
  %
  % Compute the gpuArray G and copy it into a plain array. Any other value is
  % returned as it is.
  %
  % See also: gpuArray, wait.
  if nargin == 0
    print_usage();
  end
  varargout = varargin;
end
