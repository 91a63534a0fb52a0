function values = outputs(count, f, varargin)
  % The first COUNT outputs of a call, in a cell.
  values = cell(1, count);
  [values{:}] = f(varargin{:});
end
