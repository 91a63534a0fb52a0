function y = pagenorm(x, p = 2)
  % Y = pagenorm(X)
  % Y = pagenorm(X, P)
  %
  % The norm of each page of X. P is 2, 1, Inf or 'fro', or any p for pages that are vectors.
  %
  % See also: norm, vecnorm, pagesvd.
  if ~isfloat(x)
    error('pagenorm: X must be single or double, not %s', class(x));
  elseif ischar(p)
    p = ifelse(strcmp(__matlab__.one_of('pagenorm', 'norm', p, 'fro inf'), 'inf'), Inf, 'fro');
  end
  if ischar(p) || rows(x) == 1 || columns(x) == 1 || isempty(x)
    [pages, restore] = __matlab__.as_columns('pagenorm', x, [1 2]);
    y = restore(norm(pages, ifelse(ischar(p), 2, p), 'columns'));
  elseif p == 2
    y = max(pagesvd(x), [], 1);
  elseif p == 1 || p == Inf
    y = __matlab__.extreme('max', sum(abs(x), 1 + (p == Inf)), [], [1 2], 'includenan');
  else
    error('pagenorm: a matrix has no %g-norm; choose from: 1 2 Inf fro', p);
  end
end
