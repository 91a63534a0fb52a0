function [apply, precondition, b, x, tolerance, most] = solver_arguments(name, A, b, given)
  % What lsqr and minres share. GIVEN is {TOL, MAXIT, M1, M2, X0, ...}, each of which may be empty.
  % APPLY(X, MODE) multiplies by A, and PRECONDITION(X, MODE) divides by M1 * M2. MODE is 'notransp'
  % or 'transp', and is passed on to the functions that lsqr is given.
  if ~isfloat(b) || ~iscolumn(b)
    error('%s: B must be a floating column, not a %s %s array', name, mat2str(size(b)), class(b));
  elseif isnumeric(A) && rows(A) ~= rows(b)
    error('Octave:nonconformant-args', '%s: A has %d rows, and B has %d', name, rows(A), rows(b));
  end
  given(end + 1:5) = {[]};
  operator = @(matrix, operation) as_function(matrix, operation, strcmp(name, 'lsqr'), given(6:end));
  [apply, first, second] = deal(operator(A, @mtimes), operator(given{3}, @mldivide), operator(given{4}, @mldivide));
  precondition = @(x, mode) in_order(first, second, x, mode);
  b = __matlab__.placed_like(b, A);
  x = given{5};
  if isempty(x)
    x = zeros(size(apply(b, 'transp')), 'like', b);
  end
  tolerance = gather([given{1}, 1e-6](1));
  most = gather([given{2}, min([20, rows(b), rows(x)])](1));
end

function f = as_function(matrix, operation, takes_mode, parameters)
  if isempty(matrix)
    f = @(x, mode) x;
  elseif isnumeric(matrix)
    matrices = struct('notransp', matrix, 'transp', matrix');
    f = @(x, mode) operation(matrices.(mode), x);
  elseif takes_mode
    f = @(x, mode) feval(matrix, x, parameters{:}, mode);
  else
    f = @(x, mode) feval(matrix, x, parameters{:});
  end
end

function x = in_order(first, second, x, mode)
  if strcmp(mode, 'transp')
    [first, second] = deal(second, first);
  end
  x = second(first(x, mode), mode);
end
