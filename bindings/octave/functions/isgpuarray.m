function tf = isgpuarray(x)
  % TF = isgpuarray(X)
  %
  % True if X is a gpuArray.
  %
  % See also: gpuArray, existsOnGPU, underlyingType.
  tf = isa(x, 'gpuArray');
end
