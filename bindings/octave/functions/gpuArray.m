function g = gpuArray(x)
  % G = gpuArray(X)
  %
  % Put the numeric or logical array X on the selected device. Operators and
  % functions on G give gpuArrays, with the values that they would have for X.
  % They are recorded, and run as fused kernels when a result is needed.
  %
  % These make an array on the device:
  %
  %   zeros(M, N, 'gpuArray')            also ones, eye, true, false, Inf, NaN,
  %   zeros(M, N, 'single', 'gpuArray')  rand, randn and randi
  %   zeros(M, N, 'like', G)
  %   gpuArray.zeros(M, N)               also .colon, .linspace, .logspace and .speye
  %
  % Example:
  %
  %   x = gpuArray(rand(1e7, 1));
  %   y = gather(sum(sin(x) .* exp(-x)))
  %
  % See also: gather, gpuDevice, isgpuarray, underlyingType, arrayport.
  narginchk(1, 1);
  g = __arrayport__('gpuArray', x);
end
