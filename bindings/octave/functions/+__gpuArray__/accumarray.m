function varargout = accumarray(subscripts, values, shape = [], combine = [], filler = [], is_sparse = [], varargin)
  % accumarray with @prod, @any and @all, for which Octave calls the function on each group.
  varargout = {};
  if nargin < 4 || nargin > 6 || ~is_function_handle(combine) || ~any(strcmp(func2str(combine), {'prod', 'any', 'all'})) ...
      || any(is_sparse) || numel(filler) > 1 || isempty(values) || ~(isnumeric(values) || islogical(values))
    return;
  end
  values = gpuArray(values);
  count = @(marks) accumarray(subscripts, double(marks), shape);
  sizes = count(ones(size(values), 'gpuArray'));
  switch func2str(combine)
    case 'any'
      result = count(values ~= 0 & ~isnan(values)) > 0;
    case 'all'
      result = count(values == 0) == 0 & sizes > 0;
    case 'prod'
      if ~iscell(subscripts)
        subscripts = num2cell(subscripts, 1);
      end
      places = sub2ind(size(sizes), subscripts{:});
      result = reshape(__accumarray_prod__(places, values, 0, numel(sizes)), size(sizes));
  end
  if ~isempty(filler) && filler ~= 0
    filled = repmat(gpuArray(filler), size(sizes));
    filled(sizes > 0) = result(sizes > 0);
    result = filled;
  end
  varargout = {result};
end
