function bins = bin_of(name, x, edges)
  % The bin of each element, or 0 outside them. A bin has its left edge, and the last has both.
  if ~isvector(edges) || numel(edges) < 2 || ~isreal(edges) || any(isnan(edges)) || ~issorted(edges)
    error('%s: EDGES must be two or more real numbers in rising order', name);
  elseif ~(isnumeric(x) || islogical(x)) || ~isreal(x)
    error('%s: X must be real, not %s', name, ifelse(iscomplex(x), 'complex', class(x)));
  end
  if ~isa(x, 'single')
    [x, edges] = deal(double(x), double(edges));
  end
  bins = min(lookup(edges, x), numel(edges) - 1) .* (x <= edges(end));
end
