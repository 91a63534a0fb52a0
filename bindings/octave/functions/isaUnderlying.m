function tf = isaUnderlying(x, name)
  % TF = isaUnderlying(X, NAME)
  %
  % As isa, for the array inside a gpuArray. NAME is a class, or 'numeric',
  % 'float' or 'integer'.
  %
  % See also: isa, underlyingType.
  if isgpuarray(x)
    x = feval(underlyingType(x), []);
  end
  tf = isa(x, name);
end
