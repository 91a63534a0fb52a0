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
    case {'sum', 'mean'}
      % The error of Octave's own sums grows with their length.
      yes = isempty(difference(actual, expected, -numel(inputs{1})));
    case {'svd', 'svds'}
      yes = numel(actual) > 2 && isempty(difference(actual{2}, expected{2}, ulps)) ...
          && is_residual(inputs{1} * actual{3} - actual{1} * actual{2}, inputs{1});
    case 'eigs'
      values = @(results) ifelse(isscalar(results), results{1}, diag(results{min(2, end)}));
      distances = abs(values(actual) - values(expected).');
      yes = max([min(distances, [], 1), min(distances, [], 2).']) <= 1e-6 * max(abs(values(expected))) ...
          && (isscalar(actual) || is_residual(inputs{1} * actual{1} - actual{1} * actual{2}, inputs{1}));
    otherwise
      yes = false;
  end
end

function yes = is_residual(R, A)
  yes = norm(R, 1) <= 1000 * rows(A) * eps(class(A)) * norm(A, 1);
end
