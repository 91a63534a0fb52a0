function write_result(varargin)
  % Print names and values as one line of JSON, at once.
  printf('%s\n', jsonencode(cell2struct(varargin(2:2:end), varargin(1:2:end), 2)));
  fflush(stdout);
end
