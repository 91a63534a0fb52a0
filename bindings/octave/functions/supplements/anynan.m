function tf = anynan(x)
  % TF = anynan(X)
  %
  % Whether any element of X is NaN.
  %
  % See also: allfinite, isnan.
  tf = any(isnan(x(:)));
end
