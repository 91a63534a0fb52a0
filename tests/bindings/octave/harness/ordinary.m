function x = ordinary(type, shape)
  % An array of small multiples of a quarter, with ties, that is the same every time.
  k = reshape(1:prod(shape), shape);
  x = mod(k .* k * 37 + k * 11, 23) - 9;
  if strcmp(type, 'logical')
    x = x > 2;
  elseif strncmp(type, 'complex', 7)
    x = cast(complex(x, mod(k * 5, 7) - 2.5) / 4, type(9:end));
  else
    x = cast(x / ifelse(any(type == 't'), 1, 4), type);
  end
end
