function [positional, options] = parse_options(name, given, most, flags, settings = struct())
  % Take apart the arguments GIVEN to the function NAME, whose words may be in any letter case.
  %
  % FLAGS has a row for each choice: its name, and its words, of which the first is the default.
  % SETTINGS has the default of each name-value pair. OPTIONS has a field for each of both.
  % At MOST that many other arguments are POSITIONAL. The word 'all' is one, as a dimension is.
  options = settings;
  for row = flags.'
    options.(row{1}) = strtok(row{2});
  end
  names = fieldnames(settings);
  positional = {};
  k = 0;
  while k < numel(given)
    k += 1;
    if ~ischar(given{k}) || strcmpi(given{k}, 'all')
      positional{end + 1} = given{k};
      continue;
    end
    word = regexprep(lower(given{k}), '^(omit|include)missing$', '$1nan');
    is_setting = strcmpi(word, names);
    is_flag = cellfun(@(words) any(strcmp(word, ostrsplit(words, ' '))), flags(:, 2:end));
    if any(is_flag)
      options.(flags{is_flag, 1}) = word;
    elseif ~any(is_setting)
      error('arrayport:unsupported', '%s: the option ''%s'' is not supported', name, given{k});
    elseif k == numel(given)
      error('%s: the option ''%s'' needs a value', name, given{k});
    else
      k += 1;
      options.(names{is_setting}) = given{k};
    end
  end
  if numel(positional) > most
    error('Octave:invalid-fun-call', 'Invalid call to %s: there are too many arguments', name);
  end
end
