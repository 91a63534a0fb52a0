function y = rounded(name, x, varargin)
  % round, to a number of decimals or of significant digits.
  [digits, options] = __matlab__.parse_options(name, varargin, 1, {'count', 'decimals significant'});
  if isempty(digits) || ~isnumeric(digits{1}) || ~isscalar(digits{1}) || digits{1} ~= fix(digits{1})
    error('%s: N must be one whole number', name);
  elseif ~isfloat(x)
    error('%s: with N, X must be single or double, not %s', name, class(x));
  elseif iscomplex(x)
    y = __matlab__.rounded(name, real(x), varargin{:}) + 1i * __matlab__.rounded(name, imag(x), varargin{:});
    return;
  end
  decimals = double(digits{1});
  if strcmp(options.count, 'significant')
    decimals = decimals - 1 - floor(log10(abs(double(x))));
  end
  % A negative power of ten is not exact, so that scale divides.
  [up, down] = deal(10 .^ max(decimals, 0), 10 .^ max(-decimals, 0));
  y = cast(round(double(x) .* up ./ down) ./ up .* down, class(x));
  y = merge(isfinite(y), y, x);
end
