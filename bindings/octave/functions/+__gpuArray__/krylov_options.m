function [options, start] = krylov_options(given, n, count)
  % The options of eigs for COUNT eigenvalues of order N, with defaults. Empty if they do not suit.
  options = struct('tol', eps, 'maxit', 300, 'p', min(max(2 * count + 1, 20), n - 1), 'v0', []);
  start = [];
  if ~isstruct(given) || ~isempty(setdiff(fieldnames(given), [fieldnames(options); {'disp'; 'issym'; 'isreal'}]))
    options = [];
    return;
  end
  for [value, name] = given
    options.(name) = value;
  end
  options.tol = max(options.tol, eps);
  if options.p < count + 3 || options.p >= n || options.maxit < 1 || ~any(numel(options.v0) == [0, n])
    options = [];
  elseif isempty(options.v0)
    start = gpuArray(rand(n, 1) - 0.5);
  else
    start = gpuArray(double(options.v0(:)));
  end
end
