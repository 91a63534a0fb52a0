function y = imgaussfilt(x, varargin)
  % Y = imgaussfilt(X)
  % Y = imgaussfilt(X, SIGMA)
  % Y = imgaussfilt(..., 'FilterSize', LENGTHS, 'Padding', HOW)
  %
  % Smooth each page of X with a Gaussian. SIGMA is one number or two, and 0.5 by default.
  % HOW is 'replicate', 'symmetric', 'circular' or a number.
  %
  % See also: imgaussfilt3, convn.
  y = gaussian_filtered('imgaussfilt', 2, x, varargin{:});
end
