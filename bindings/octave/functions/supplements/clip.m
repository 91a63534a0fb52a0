function y = clip(x, low, high)
  % Y = clip(X, LOW, HIGH)
  %
  % X, held between two bounds, which broadcast. NaN stays NaN.
  %
  % See also: min, max, rescale.
  if nargin ~= 3
    print_usage();
  elseif any((low > high)(:))
    error('clip: LOW must not be above HIGH');
  end
  y = min(max(x, low), high);
  if isfloat(y)
    y(isnan(x) & y == y) = NaN;
  end
end
