function varargout = bitset(bits, position, value = true, varargin)
  % bitset with no subscripts, so that it fuses, and compiles inside arrayfun.
  varargout = {};
  if nargin < 2 || nargin > 3 || ~isnumeric(bits) || ~isreal(bits) || isempty(bits)
    return;
  end
  width = ceil(log2(double(feval(ifelse(isfloat(bits), 'flintmax', 'intmax'), class(bits)))));
  if any(bits(:) < 0) || any(position(:) < 1) || any(position(:) > width)
    return;
  end
  bit = bitshift(cast(1, class(bits)), double(uint8(position)) - 1);
  varargout = {bitxor(bitor(bits, bit), bit .* ~value)};
end
