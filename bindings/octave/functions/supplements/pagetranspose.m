function y = pagetranspose(x)
  % Y = pagetranspose(X)
  %
  % Y(:, :, k) = X(:, :, k).'
  %
  % See also: pagectranspose, permute.
  y = permute(x, [2, 1, 3:ndims(x)]);
end
