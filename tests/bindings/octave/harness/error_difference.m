function text = error_difference(actual, expected)
  % How the error ACTUAL differs from plain Octave's. Empty if it does not, but for variable names.
  text = '';
  nameless = @(failure) regexprep(failure.message, '^(index |\w+)\(([^()]*)\)(: (out of bound|subscripts))', 'index ($2)$3');
  if ~strcmp(actual.identifier, expected.identifier) || ~strcmp(nameless(actual), nameless(expected))
    text = sprintf('[%s] %s, not [%s] %s', actual.identifier, strtok(actual.message, "\n"), ...
                   expected.identifier, strtok(expected.message, "\n"));
  end
end
