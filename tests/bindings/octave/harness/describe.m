function text = describe(x)
  % "3x4 complex single", or a small value itself.
  if ischar(x)
    text = ['''', x(:).', ''''];
  elseif is_function_handle(x)
    text = func2str(x);
  elseif iscell(x)
    text = ['{', strjoin(cellfun(@describe, x(:).', 'UniformOutput', false), ', '), '}'];
  elseif (isnumeric(x) || islogical(x)) && any(numel(x) == 1:4) && ismatrix(x)
    text = mat2str(x, 5, 'class');
  else
    text = [regexprep(sprintf('%dx', size(x)), 'x$', ' '), repmat('complex ', 1, iscomplex(x)), class(x)];
  end
end
