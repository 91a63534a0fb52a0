function varargout = svds(A, count = 6, wanted = 'L', given = struct(), varargin)
  % The largest singular values, as the largest eigenvalues of [0 A; A' 0], which is never formed.
  varargout = {};
  if nargin > 4 || ~isgpuarray(A) || ~isfloat(A) || ~ismatrix(A) || nnz(A) == 0 || ~strcmp(wanted, 'L') ...
      || ~isscalar(count) || ~isnumeric(count) || ~isindex(count)
    return;
  end
  [m, n] = size(A);
  count = min([double(gather(count)), m, n]);
  A = double(A);
  converged = true;
  if min(m, n) <= 2 * count
    [left, values, right] = svd(full(A), 'econ');
    [left, values, right] = deal(left(:, 1:count), diag(values)(1:count), right(:, 1:count));
  else
    [options, start] = __gpuArray__.krylov_options(given, m + n, count);
    if isempty(options)
      return;
    end
    turned = A';
    apply = @(x) [A * x(m + 1:end); turned * x(1:m)];
    [vectors, values, converged] = __gpuArray__.krylov_schur(apply, start, count, @real, true, options);
    [left, values, right] = deal(sqrt(2) * vectors(1:m, :), gpuArray(values), sqrt(2) * vectors(m + 1:end, :));
  end
  % A singular value of 0 has no vectors of its own here. Octave deals with it, and with a failure.
  if all(converged) && values(end) > eps * max(m, n) * values(1)
    varargout = ifelse(nargout < 2, {values}, {left, diag(values), right, false});
  end
end
