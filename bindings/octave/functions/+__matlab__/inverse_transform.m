function y = inverse_transform(name, z, varargin)
  % ifft, ifft2 and ifftn, with 'symmetric'.
  [sizes, options] = __matlab__.parse_options(name, varargin, 2, {'symmetry', 'nonsymmetric symmetric'});
  if strcmp(options.symmetry, 'nonsymmetric')
    y = feval(name, z, sizes{:});
    return;
  end
  % Along the first dimension that is transformed, the first half stands for the second too.
  lengths = size(z);
  if strcmp(name, 'ifft')
    dimensions = [sizes(2:end), {[find(lengths ~= 1), 1](1)}]{1};
    lengths(dimensions) = [sizes{1:min(end, 1)}, size(z, dimensions)](1);
  else
    dimensions = 1:ifelse(strcmp(name, 'ifft2'), 2, ndims(z));
    lengths(1:numel([sizes{:}])) = [sizes{:}];
  end
  first = [dimensions(lengths(dimensions) > 1), dimensions](1);
  frequency = 0:size(z, first) - 1;
  uses = (2 * frequency <= lengths(first)) + (frequency > 0 & 2 * frequency < lengths(first));
  y = real(feval(name, z .* reshape(uses, [ones(1, first - 1), numel(uses), 1]), sizes{:}));
end
