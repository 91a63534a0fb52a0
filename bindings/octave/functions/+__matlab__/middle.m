function y = middle(name, x, varargin)
  % median, over several dimensions and with 'omitnan'.
  [dimensions, options] = __matlab__.parse_options(name, varargin, 1, {'nans', 'includenan omitnan'});
  [x, restore] = __matlab__.as_columns(name, x, dimensions{:});
  if isempty(x)
    y = __matlab__.placed_like(NaN(1, columns(x), ifelse(isa(x, 'single'), 'single', 'double')), x);
  elseif strcmp(options.nans, 'includenan') || ~isfloat(x)
    y = median(x, 1);
  else
    % NaN sorts last, so the numbers of each column stand together at its top.
    centre = (max(sum(~isnan(x), 1), 1) + 1) / 2;
    y = median(__matlab__.at_rows(sort(x, 1), [floor(centre); ceil(centre)]), 1);
  end
  y = restore(y);
end
