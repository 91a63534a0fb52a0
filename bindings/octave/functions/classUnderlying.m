function name = classUnderlying(x)
  % NAME = classUnderlying(X)
  %
  % The older name of underlyingType.
  %
  % See also: underlyingType, isaUnderlying.
  name = underlyingType(x);
end
