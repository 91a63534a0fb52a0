function varargout = __betainc_lentz__(x, a, b)
  % The continued fraction on which betainc rests, by Lentz's method (DLMF 8.17.22).
  % Like Octave's own, it is scaled so that betainc(x, a, b) is it times x^a (1 - x)^b / beta(a, b).
  precision = class(x);
  [x, a, b] = deal(gpuArray(double(x)), double(a), double(b));
  away_from_zero = @(v) merge(abs(v) < realmin, realmin, v);
  below = 1 ./ away_from_zero(1 - (a + b) .* x ./ (a + 1));
  above = 1;
  fraction = below;
  for m = 1:200
    even = m * (b - m) .* x ./ ((a + 2 * m - 1) .* (a + 2 * m));
    odd = -(a + m) .* (a + b + m) .* x ./ ((a + 2 * m) .* (a + 2 * m + 1));
    for term = {even, odd}
      below = 1 ./ away_from_zero(1 + term{1} .* below);
      above = away_from_zero(1 + term{1} ./ above);
      fraction = fraction .* above .* below;
    end
    if ~any(abs(above(:) .* below(:) - 1) > eps)
      varargout = {cast(fraction ./ a, precision)};
      return;
    end
  end
  varargout = {};
end
