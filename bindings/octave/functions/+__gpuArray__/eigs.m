function varargout = eigs(A, count = 6, wanted = 'lm', given = struct(), varargin)
  % eigs(A, K, SIGMA, OPTS), with the large vectors on the device. Small matrices are left to Octave's
  % m-file, which calls eig, and so are generalized problems, shifts of a sparse matrix, and any
  % problem that does not converge.
  varargout = {};
  if nargin > 4 || ~isgpuarray(A) || ~isfloat(A) || ~issquare(A) || rows(A) <= 12 || nnz(A) == 0 ...
      || ~isscalar(count) || ~isnumeric(count) || ~isindex(count)
    return;
  end
  [A, count, wanted] = deal(double(A), double(gather(count)), gather(wanted));
  if ischar(wanted)
    wanted = lower(wanted);
  end
  is_hermitian = nnz(A - A') == 0;
  is_symmetric = is_hermitian && isreal(A);
  is_shifted = (strcmp(wanted, 'sm') || (isnumeric(wanted) && isscalar(wanted))) && ~issparse(A);
  merit = merit_for(ifelse(is_shifted, 'lm', wanted), is_symmetric, isreal(A));
  [options, start] = __gpuArray__.krylov_options(given, rows(A), count);
  if isempty(merit) || isempty(options)
    return;
  end

  apply = @(x) A * x;
  if is_shifted
    shift = ifelse(ischar(wanted), 0, wanted);
    [lower_factor, upper_factor, order] = lu(A - shift * eye(rows(A), 'like', A), 'vector');
    if ~all(diag(upper_factor))
      return;
    end
    apply = @(x) upper_factor \ (lower_factor \ x(order));
    is_hermitian = is_hermitian && isreal(shift);
    warning('off', 'Octave:nearly-singular-matrix', 'local');
  end
  [vectors, values, converged] = __gpuArray__.krylov_schur(apply, start, count, merit, is_hermitian, options);
  if ~all(converged)
    return;
  elseif is_shifted
    values = shift + 1 ./ values;
  end

  % The order is Octave's.
  order = 1:count;
  if is_symmetric && (nargout > 1 || ~strcmp(wanted, 'lm'))
    [~, order] = sort(values, ifelse(strcmp(wanted, 'sa'), 'ascend', 'descend'));
  end
  values = gpuArray(values(order));
  varargout = ifelse(nargout < 2, {values}, {vectors(:, order), diag(values), 0});
end

function merit = merit_for(wanted, is_symmetric, is_real)
  % A real matrix has conjugate pairs, so only the size of an imaginary part counts.
  height = ifelse(is_real, @(z) abs(imag(z)), @imag);
  if is_symmetric
    merits = struct('lm', @abs, 'la', @real, 'sa', @(z) -real(z));
  else
    merits = struct('lm', @abs, 'lr', @real, 'sr', @(z) -real(z), 'li', height, 'si', @(z) -height(z));
  end
  merit = [];
  if ischar(wanted) && isfield(merits, wanted)
    merit = merits.(wanted);
  end
end
