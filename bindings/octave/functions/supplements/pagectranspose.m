function y = pagectranspose(x)
  % Y = pagectranspose(X)
  %
  % Y(:, :, k) = X(:, :, k)'
  %
  % See also: pagetranspose, permute.
  y = permute(x, [2, 1, 3:ndims(x)]);
  if isfloat(y)
    y = conj(y);
  end
end
