function y = imgaussfilt3(x, varargin)
  % Y = imgaussfilt3(X)
  % Y = imgaussfilt3(X, SIGMA)
  % Y = imgaussfilt3(..., 'FilterSize', LENGTHS, 'Padding', HOW)
  %
  % Smooth a volume with a Gaussian. The arguments are as for imgaussfilt.
  %
  % See also: imgaussfilt, convn.
  y = gaussian_filtered('imgaussfilt3', 3, x, varargin{:});
end
