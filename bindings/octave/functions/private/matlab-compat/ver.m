function products = ver(varargin)
  % Octave's ver, which after arrayport('matlab-compat') also lists MATLAB and
  % the Parallel Computing Toolbox.
  claimed = claimed_products(varargin{:});
  wants_octaves = nargin == 0 || isempty(claimed);
  if nargout > 0 && wants_octaves
    products = [call_shadowed('ver', varargin{:}), claimed];
  elseif nargout > 0
    products = claimed;
  else
    if wants_octaves
      call_shadowed('ver', varargin{:});
    end
    for product = claimed
      printf('%s %s %s, as arrayport(''matlab-compat'') claims\n', ...
             product.Name, product.Version, product.Release);
    end
  end
end
