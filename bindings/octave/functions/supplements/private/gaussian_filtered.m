function y = gaussian_filtered(name, rank, x, varargin)
  % imgaussfilt and imgaussfilt3: one convolution along each of the first RANK dimensions.
  [sigma, options] = __matlab__.parse_options(name, varargin, 1, {}, ...
    struct('FilterSize', [], 'Padding', 'replicate', 'FilterDomain', 'auto'));
  sigma = double(gather([sigma, {0.5}]{1}(:).'));
  if ~isnumeric(x) || ~isreal(x)
    error('%s: the image must be real numbers, not %s', name, ifelse(iscomplex(x), 'complex', class(x)));
  elseif ~any(numel(sigma) == [1, rank]) || ~all(sigma > 0 & isfinite(sigma))
    error('%s: SIGMA must be 1 or %d positive numbers, not %s', name, rank, mat2str(sigma));
  end
  lengths = double(ifelse(isempty(options.FilterSize), 2 * ceil(2 * sigma) + 1, gather(options.FilterSize(:).')));
  if ~any(numel(lengths) == [1, rank]) || ~all(lengths > 0 & mod(lengths, 2) == 1)
    error('%s: FilterSize must be 1 or %d odd numbers, not %s', name, rank, mat2str(lengths));
  end
  padding = options.Padding;
  if ~isnumeric(padding)
    padding = __matlab__.one_of(name, 'Padding', padding, 'replicate symmetric circular');
  end
  __matlab__.one_of(name, 'FilterDomain', options.FilterDomain, 'auto spatial frequency');
  if isempty(x)
    y = x;
    return;
  end

  [sigma, reach] = deal(sigma .* ones(1, rank), (lengths - 1) / 2 .* ones(1, rank));
  y = padded(ifelse(isfloat(x), x, double(x)), reach, padding);
  for dimension = 1:rank
    weights = exp(-((-reach(dimension):reach(dimension)) / sigma(dimension)) .^ 2 / 2);
    y = convn(y, reshape(weights / sum(weights), [ones(1, dimension - 1), numel(weights), 1]), 'valid');
  end
  y = cast(y, class(x));
end
