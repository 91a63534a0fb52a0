function [x, flag, relative_residual, iterations, residuals, normal_residuals] = lsqr(A, b, varargin)
  % X = lsqr(A, B, TOL, MAXIT, M1, M2, X0)
  % [X, FLAG, RELRES, ITER, RESVEC, LSVEC] = lsqr(...)
  %
  % Solve A * X = B in the least-squares sense, by the method of Paige and Saunders
  % (ACM TOMS 8, 1982). A may be a function, called as A(X, 'notransp') and A(X, 'transp'),
  % and so may the preconditioners. By default TOL is 1e-6, and MAXIT at most 20.
  %
  % FLAG is 0 if it converged, 1 if it ran out of iterations, and 4 if it broke down.
  %
  % See also: minres, pcg, gmres.
  narginchk(2, Inf);
  [apply, precondition, b, x, tolerance, most] = solver_arguments('lsqr', A, b, varargin);
  goal = gather(norm(b));
  x = x * (goal > 0);
  [u, beta] = unit(b - apply(x, 'notransp'));
  [v, alpha] = unit(precondition(apply(u, 'transp'), 'transp'));
  [direction, step] = deal(v, 0 * v);
  [diagonal, residuals, normal_residuals, size_of_A] = deal(alpha, beta, zeros(0, 1), 0);
  iterations = 0;
  flag = double(beta > tolerance * goal && alpha ~= 0);
  while flag == 1 && iterations < most
    iterations += 1;
    [u, beta] = unit(apply(precondition(v, 'notransp'), 'notransp') - alpha * u);
    size_of_A = norm([size_of_A, alpha, beta]);
    [v, alpha] = unit(precondition(apply(u, 'transp'), 'transp') - beta * v);
    % A rotation takes BETA out of the bidiagonal matrix.
    pivot = hypot(diagonal, beta);
    if ~isfinite(pivot) || pivot == 0
      flag = 4;
      break;
    end
    [c, s] = deal(diagonal / pivot, beta / pivot);
    step = step + (c * residuals(end) / pivot) * direction;
    direction = v - (s * alpha / pivot) * direction;
    diagonal = -c * alpha;
    residuals(end + 1, 1) = s * residuals(end);
    normal_residuals(end + 1, 1) = abs(diagonal) / size_of_A;
    flag = double(residuals(end) > tolerance * goal && normal_residuals(end) > tolerance);
  end
  x = x + precondition(step, 'notransp');
  relative_residual = gather(norm(b - apply(x, 'notransp'))) / (goal + (goal == 0));
  if nargout < 2
    report_solver('lsqr', flag, iterations, relative_residual);
  end
end

function [x, magnitude] = unit(x)
  magnitude = gather(norm(x));
  x = x / (magnitude + (magnitude == 0));
end
