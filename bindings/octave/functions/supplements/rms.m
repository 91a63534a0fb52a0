function y = rms(x, varargin)
  % Y = rms(X)
  % Y = rms(X, DIMS)
  % Y = rms(X, 'all')
  % Y = rms(..., 'omitnan')
  %
  % The root of the mean square.
  %
  % See also: meansq, std, vecnorm.
  narginchk(1, 3);
  y = sqrt(__matlab__.average('rms', abs(ifelse(isfloat(x), x, double(x))) .^ 2, varargin{:}));
end
