function varargout = corrcoef(x, varargin)
  % corrcoef as one product, where Octave takes each pair of columns in turn.
  varargout = {};
  if nargin == 2 && isnumeric(varargin{1}) && numel(varargin{1}) == numel(x)
    x = [x(:), varargin{1}(:)];
  elseif nargin > 1
    return;
  end
  if isrow(x)
    x = x(:);
  end
  if rows(x) < 2 || isempty(x) || ~ismatrix(x) || ~isfloat(x) || ~isreal(x) || issparse(x) || nargout > 4
    return;
  end
  deviations = x - mean(x, 1);
  units = deviations ./ std(x, 0, 1);
  r = double(units.' * units / (rows(x) - 1));
  on_diagonal = eye(columns(x), 'logical', 'gpuArray');
  with_diagonal = @(y) merge(on_diagonal, repmat(merge(any(isnan(x), 1), NaN, 1), columns(x), 1), y);
  r = with_diagonal(merge(abs(r) > 1, sign(r), r));
  varargout = {r};
  if nargout > 1
    % The chance of so large a Student's t, written in terms of r.
    p = NaN(size(r), 'gpuArray');
    is_known = ~isnan(r) & rows(x) > 2;
    p(is_known) = betainc((1 - r(is_known)) .* (1 + r(is_known)), max(rows(x) / 2 - 1, 0.5), 0.5);
    reach = sqrt(2) * erfinv(0.95) / sqrt(rows(x) - 3);
    varargout = {r, with_diagonal(p), tanh(atanh(r) - reach), tanh(atanh(r) + reach)};
  end
end
