function yes = is_listed_exception(name, inputs, actual, expected, ulps)
  % Whether the outcome of a replayed call differs from Octave's only as exceptions.m allows.
  % An outcome is a cell of results, or an error.
  if ~iscell(expected)
    names_an_option = ~iscell(actual) && any(regexp(actual.message, '^\w+: the option ''\w+'' is not supported$'));
    is_matlabs_form = iscell(actual) && any(strcmp(name, {'round', 'sortrows'}));
    is_creation = ~iscell(actual) && any(strfind(actual.message, 'cannot make a gpuArray of class'));
    yes = names_an_option || is_matlabs_form || is_creation;
    return;
  end
  yes = iscell(actual) && all(cellfun(@size_equal, actual, expected));
  if ~yes
    return;
  end
  actual = cellfun(@gather, actual, 'UniformOutput', false);
  switch name
    case {'erfinv', 'erfcinv'}
      forward = str2func(name(1:end - 3));
      yes = norm(forward(actual{1}) - inputs{1}, Inf) <= norm(forward(expected{1}) - inputs{1}, Inf);
    case {'gammaln', 'lgamma'}
      is_pole = isa(inputs{1}, 'single') & inputs{1} < 0 & inputs{1} == fix(inputs{1});
      yes = all(actual{1}(is_pole) == Inf) && isempty(difference(actual{1}(~is_pole), expected{1}(~is_pole), ulps));
    case {'sum', 'mean', 'gpfit'}
      % The error of Octave's own sums, such as a likelihood, grows with their length, and with the size of their terms.
      yes = isempty(difference(actual, expected, -numel(inputs{1}), norm(double(inputs{1}(:)), Inf) * ~strcmp(name, 'gpfit')));
    case {'svd', 'svds'}
      exact = svd(full(inputs{1}));
      error_in = @(results) norm(values_of(results) - exact(1:numel(values_of(results))), Inf);
      yes = error_in(actual) <= max(error_in(expected), abs(ulps) * eps(exact(1))) ...
          && (numel(actual) < 3 || is_residual(inputs{1} * actual{3} - actual{1} * actual{2}, inputs{1}));
    case 'eigs'
      % Any eigenvalue will do among those that tie in what was asked for.
      key = ifelse(any(strcmp(inputs{min(3, end)}, {'li', 'si'})), @(z) abs(imag(z)), @(z) z);
      is_near = @(a, b) max(min(abs(a - b.'), [], 2)) <= 1e-6 * norm(inputs{1}, 1);
      [found, wanted] = deal(values_of(actual), values_of(expected));
      yes = is_near(key(found), key(wanted)) && is_near(key(wanted), key(found)) && is_near(found, eig(full(inputs{1}))) ...
          && (isscalar(actual) || is_residual(inputs{1} * actual{1} - actual{1} * actual{2}, inputs{1}));
    case {'ode23', 'ode45'}
      % A step's length comes from its error estimate, a difference of sums in which half the digits cancel.
      yes = isempty(difference(actual, expected, -1 / sqrt(eps)));
    case 'fspecial'
      % The rim of a disk is a difference of areas as large as the square of its radius.
      yes = strcmp(inputs{1}, 'disk') && isempty(difference(actual, expected, -inputs{2} ^ 2));
    case {'anova2', 'anovan', 'fitlm'}
      % A small p-value is 1 less a probability.
      yes = isempty(difference(actual, expected, ulps, 1));
    case 'logistic_regression'
      % The gradient at the optimum is the rounding of a sum over the observations.
      yes = isempty(difference(actual(1:3), expected(1:3), ulps)) && isempty(difference(actual, expected, ulps, norm(inputs{2}, 1)));
    case {'binoinv', 'nbininv'}
      % A probability that is within rounding of a step may fall on either side of it.
      moved = @(way) feval(name, inputs{1} * (1 + way * 64 * eps), inputs{2:end});
      yes = all(moved(-1)(:) <= actual{1}(:) & (actual{1}(:) <= moved(1)(:) | isnan(moved(1)(:))));
    case 'cholcov'
      yes = is_residual(actual{1}' * actual{1} - inputs{1}, inputs{1});
    case 'canoncorr'
      % With more variables than observations, only the correlations are determined.
      yes = columns(inputs{1}) >= rows(inputs{1}) && isempty(difference(actual{3}, expected{3}, ulps));
    case 'edge'
      % Thinning keeps a pixel that is stronger than its neighbours. Where two are equal but for rounding,
      % Octave's own choice depends on the processor, through its BLAS.
      yes = numel(inputs) > 1 && any(strcmp(inputs{2}, {'kirsch', 'prewitt', 'sobel'})) ...
          && isempty(difference(actual(2:end), expected(2:end), ulps)) ...
          && all(ties_with_a_neighbour(inputs{1:2})(actual{1} ~= expected{1}));
    case {'ClassificationDiscriminant', 'fitcdiscr'}
      % A singular covariance is regularised just until its determinant is positive, so that is all rounding.
      others = @(model) rmfield(struct(model), {'LogDetSigma', 'Coeffs'});
      yes = rcond(expected{1}.Sigma) < 64 * eps && isempty(difference(others(actual{1}), others(expected{1}), ulps));
    case {'ClassificationGAM', 'fitcgam'}
      % With more coefficients than observations, Octave's splines keep singular values that are only rounding.
      yes = rows(inputs{1}) < min(expected{1}.Knots + expected{1}.Order) && isa(actual{1}, class(expected{1}));
    case {'RegressionGAM', 'fitrgam'}
      % The residuals of an exact fit are the rounding of the responses.
      yes = isempty(difference(actual, expected, ulps, norm(inputs{2}, Inf)));
    case 'burrfit'
      % The top of a likelihood is flat, so it moves by the square root of the sum's rounding.
      yes = isempty(difference(actual, expected, -sqrt(numel(inputs{1}) / eps)));
    case 'pdist'
      yes = strcmp(inputs{end}, 'mahalanobis') && rcond(cov(inputs{1})) < eps;  % which it inverts
    case 'evalclusters'
      % It numbers its clusters as kmeans does.
      together = @(labels) labels == permute(labels, [3, 2, 1]);
      clusterings = @(evaluation) together(gather(struct(evaluation).ClusteringSolutions));
      yes = isequal(clusterings(actual{1}), clusterings(expected{1}));
    case 'kmeans'
      % Replicates that find the same clusters tie, and each numbers them in its own way.
      yes = isequal(actual{1} == actual{1}.', expected{1} == expected{1}.');
    otherwise
      yes = false;
  end
end

function values = values_of(results)
  values = ifelse(isscalar(results), results{1}, diag(results{min(2, end)}));
end

function ties = ties_with_a_neighbour(image, method)
  slope = @(weights) imfilter(im2double(image), weights, 'replicate');
  strength = slope(fspecial(method)) .^ 2 + slope(fspecial(method).') .^ 2;
  ties = false(size(strength));
  for shift = {[1, 0], [-1, 0], [0, 1], [0, -1]}
    ties |= abs(circshift(strength, shift{1}) - strength) < 8 * eps(strength);
  end
end

function yes = is_residual(R, A)
  yes = norm(R, 1) <= 1000 * rows(A) * eps(class(A)) * norm(A, 1);
end
