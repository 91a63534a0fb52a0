function [x, flag, relative_residual, iterations, residuals] = minres(A, b, varargin)
  % X = minres(A, B, TOL, MAXIT, M1, M2, X0)
  % [X, FLAG, RELRES, ITER, RESVEC] = minres(...)
  %
  % Solve A * X = B for a Hermitian A, which need not be definite, by the method of Paige
  % and Saunders (SIAM J. Numer. Anal. 12, 1975). A may be a function, and so may the
  % preconditioners. By default TOL is 1e-6, and MAXIT at most 20.
  %
  % FLAG is 0 if it converged, 1 if it ran out of iterations, 4 if it broke down, and 5 if
  % M1 * M2 is not positive definite.
  %
  % See also: lsqr, pcg, gmres.
  narginchk(2, Inf);
  [apply, precondition, b, x, tolerance, most] = solver_arguments('minres', A, b, varargin);
  goal = gather(norm(b));
  x = x * (goal > 0);
  residual = b - apply(x, 'notransp');
  residuals = gather(norm(residual));
  % Lanczos vectors Q, and Z = M \ Q. The two before the next are kept, as are two directions.
  [q, q_before, direction, direction_before] = deal(residual, 0, 0, 0);
  [z, beta] = preconditioned(precondition, q);
  [remaining, coupling, rotations] = deal(beta, 0, [1 0; 1 0]);
  iterations = 0;
  flag = double(residuals > tolerance * goal);
  while flag == 1 && iterations < most
    if ~(beta > 0 && isreal(beta) && isfinite(beta))
      flag = 4 + ~isreal(beta);
      break;
    end
    iterations += 1;
    [q, v] = deal(q / beta, z / beta);
    product = apply(v, 'notransp');
    alpha = gather(real(v' * product));
    [q_before, q] = deal(q, product - alpha * q - coupling * q_before);
    [z, beta] = preconditioned(precondition, q);

    % The last two rotations act on the new column of the tridiagonal matrix, and a third takes BETA out.
    [far, near] = deal(rotations(1, 2) * coupling, rotations(1, 1) * coupling);
    [near, diagonal] = deal(rotations(2, :) * [near; alpha], rotations(2, :) * [alpha; -near]);
    pivot = hypot(diagonal, beta);
    if ~(pivot > 0) || ~isreal(beta)
      flag = 4 + ~isreal(beta);
      break;
    end
    [c, s] = deal(diagonal / pivot, beta / pivot);
    [rotations, coupling] = deal([rotations(2, :); c, s], beta);
    [direction_before, direction] = deal(direction, (v - near * direction - far * direction_before) / pivot);
    x = x + (c * remaining) * direction;
    residual = s ^ 2 * residual - (c * remaining / pivot) * q;
    remaining = -s * remaining;
    residuals(end + 1, 1) = gather(norm(residual));
    flag = double(residuals(end) > tolerance * goal);
  end
  relative_residual = gather(norm(b - apply(x, 'notransp'))) / (goal + (goal == 0));
  if nargout < 2
    report_solver('minres', flag, iterations, relative_residual);
  end
end

function [z, magnitude] = preconditioned(precondition, q)
  z = precondition(q, 'notransp');
  magnitude = sqrt(gather(real(q' * z)));
end
