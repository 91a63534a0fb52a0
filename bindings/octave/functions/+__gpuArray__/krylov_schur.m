function [vectors, values, converged] = krylov_schur(apply, start, count, merit, is_hermitian, options)
  % The COUNT eigenvalues of the operator APPLY that have the most MERIT, and their vectors, by
  % Stewart's Krylov-Schur method (SIAM J. Matrix Anal. Appl. 23, 2001). The basis lies where START
  % does, and only its small projection is on the host. OPTIONS has the p, tol and maxit of eigs.
  n = rows(start);
  width = options.p;
  basis = zeros(n, width + 1, 'like', start);
  basis(:, 1) = start / norm(start);
  projection = zeros(width + 1, width);
  kept = 0;
  for restart = 1:options.maxit
    for k = kept + 1:width
      [next, projection(1:k + 1, k)] = orthogonalized(apply(basis(:, k)), basis(:, 1:k));
      basis(:, k + 1) = next;
    end
    square = projection(1:width, :);
    if is_hermitian
      square = (square + square') / 2;
    end
    [ritz_vectors, values] = eig(square, 'vector');
    [~, best] = sort(merit(values), 'descend');
    [ritz_vectors, values] = deal(ritz_vectors(:, best(1:count)), values(best(1:count)));
    residuals = abs(projection(end, :) * ritz_vectors).';
    converged = residuals <= options.tol * max(abs(values), eps ^ (2 / 3) * norm(square, 1));
    if all(converged) || restart == options.maxit
      break;
    end

    [rotation, square] = best_schur_vectors(square, merit, min(ceil((count + width) / 2), width - 2));
    kept = columns(rotation);
    basis(:, 1:kept + 1) = [basis(:, 1:width) * rotation, basis(:, end)];
    projection = resize([square; projection(end, :) * rotation], width + 1, width);
  end
  vectors = basis(:, 1:width) * ritz_vectors;
  % Each restart adds rounding to the projection. A Rayleigh quotient has none of it.
  for k = 1:count * is_hermitian
    x = vectors(:, k);
    values(k) = gather(real(x' * apply(x)) / sumsq(x));
  end
end

function [x, coefficients] = orthogonalized(x, basis)
  % Gram-Schmidt twice leaves X orthogonal to rounding, unless the basis spans it.
  first = basis' * x;
  x = x - basis * first;
  second = basis' * x;
  x = x - basis * second;
  coefficients = gather([first + second; norm(x)]);
  if abs(coefficients(end)) > eps * norm(coefficients)
    x = x / coefficients(end);
  else
    coefficients(end) = 0;
    x = orthogonalized(gpuArray(rand(size(x)) - 0.5), basis);
  end
end

function [rotation, triangle] = best_schur_vectors(square, merit, count)
  % A real matrix keeps a conjugate pair together, so there may be one more than COUNT.
  [rotation, triangle] = schur(square);
  [~, best] = sort(merit(ordeig(triangle)), 'descend');
  [rotation, triangle] = ordschur(rotation, triangle, ismember(1:rows(square), best(1:count)));
  count += triangle(count + 1, count) ~= 0;
  [rotation, triangle] = deal(rotation(:, 1:count), triangle(1:count, 1:count));
end
