function problem = outcome_difference(actual, expected, ulps)
  % How the outcome ACTUAL differs from plain Octave's. An outcome is a cell of results, or an error.
  if iscell(actual) && iscell(expected)
    problem = difference(actual, expected, ulps);
  elseif iscell(actual)
    problem = ['no error, though Octave says: ', strtok(expected.message, "\n")];
  elseif iscell(expected)
    problem = sprintf('%s (in %s)', actual.message, actual.stack(1).name);
  else
    problem = error_difference(actual, expected);
  end
end
