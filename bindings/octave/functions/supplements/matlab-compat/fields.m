function names = fields(value)
  % NAMES = fields(S)
  %
  % The older name of fieldnames.
  %
  % See also: fieldnames.
  names = fieldnames(value);
end
