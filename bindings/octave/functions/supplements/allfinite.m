function tf = allfinite(x)
  % TF = allfinite(X)
  %
  % Whether no element of X is NaN or infinite.
  %
  % See also: anynan, isfinite.
  tf = all(isfinite(x(:)));
end
