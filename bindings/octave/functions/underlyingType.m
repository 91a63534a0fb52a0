function name = underlyingType(x)
  % NAME = underlyingType(X)
  %
  % The class of the elements of a gpuArray, such as 'single'. For any other
  % value, its class.
  %
  % See also: isUnderlyingType, classUnderlying, isgpuarray.
  name = class(x);
end
