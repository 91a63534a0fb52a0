function y = medfilt3(x, varargin)
  % Y = medfilt3(X)
  % Y = medfilt3(X, [M N P])
  % Y = medfilt3(..., PADDING)
  %
  % The median of the block around each element of a volume. The block has odd sides,
  % and is 3x3x3 by default. PADDING is 'symmetric', 'replicate' or 'zeros'.
  %
  % See also: median, imgaussfilt3.
  [sides, options] = __matlab__.parse_options('medfilt3', varargin, 1, {'padding', 'symmetric replicate zeros'});
  sides = double(gather([sides, {[3 3 3]}]{1}(:).'));
  if ndims(x) > 3 || ~(isnumeric(x) || islogical(x)) || ~isreal(x)
    error('medfilt3: X must be a real volume, not a %s %s array', mat2str(size(x)), class(x));
  elseif numel(sides) ~= 3 || ~all(sides > 0 & mod(sides, 2) == 1)
    error('medfilt3: the block must have three odd sides, not %s', mat2str(sides));
  end
  y = x;
  if isempty(x)
    return;
  end
  wide = padded(x, (sides - 1) / 2, ifelse(strcmp(options.padding, 'zeros'), 0, options.padding));
  places = @(extents) (0:extents(1) - 1).' + rows(wide) * ((0:extents(2) - 1) + columns(wide) * reshape(0:extents(3) - 1, 1, 1, []));
  block = places(sides)(:) + 1;
  page = __matlab__.placed_like(places([rows(x), columns(x), 1])(:).', x);
  % A page at a time, since the blocks of a whole volume take many times its memory.
  for k = 1:size(x, 3)
    blocks = reshape(wide(page + (block + (k - 1) * rows(wide) * columns(wide))), numel(block), []);
    y(:, :, k) = reshape(nth_element(blocks, (numel(block) + 1) / 2, 1), rows(x), columns(x));
  end
end
