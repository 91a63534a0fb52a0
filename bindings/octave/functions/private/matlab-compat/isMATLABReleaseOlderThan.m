function tf = isMATLABReleaseOlderThan(wanted, varargin)
  % Whether the release that arrayport('matlab-compat') claims is older than
  % WANTED, such as 'R2020b'.
  if nargin == 0 || ~ischar(wanted) || isempty(regexpi(wanted, '^R\d{4}[ab]$'))
    error('isMATLABReleaseOlderThan: expected a release, such as ''R2020b''');
  end
  [~, release] = claimed_products();
  tf = ~issorted(upper({wanted, release}));
end
