function tf = isUnderlyingType(x, name)
  % TF = isUnderlyingType(X, NAME)
  %
  % True if underlyingType(X) is NAME.
  %
  % See also: underlyingType, isaUnderlying.
  tf = strcmp(underlyingType(x), name);
end
