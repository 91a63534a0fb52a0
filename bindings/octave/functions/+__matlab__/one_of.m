function word = one_of(name, option, value, words)
  % The VALUE of an OPTION of the function NAME, in lower case. It must be among WORDS.
  if ~ischar(value) || ~any(strcmpi(value, ostrsplit(words, ' ')))
    error('arrayport:unsupported', '%s: the %s ''%s'' is not supported; choose from: %s', ...
          name, option, strtrim(disp(value)), words);
  end
  word = lower(value);
end
