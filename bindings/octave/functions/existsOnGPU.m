function tf = existsOnGPU(x)
  % TF = existsOnGPU(X)
  %
  % True if X is a gpuArray that can still be used. Arrays survive reset and a
  % change of device, so this is true of every gpuArray.
  %
  % See also: isgpuarray, gpuDevice.
  tf = isgpuarray(x);
end
