function [products, release] = claimed_products(name)
  % What `ver` says of the products that we stand in for, or of the one that NAME names.
  release = 'R2024b';
  products = struct('Name', {'MATLAB', 'Parallel Computing Toolbox'}, 'Version', '24.2', ...
                    'Release', ['(' release ')'], 'Date', '01-Jul-2024');
  if nargin == 1
    products = products([any(strcmpi(name, 'matlab')), ...
                         any(strcmpi(name, {'parallel', 'distcomp', products(2).Name}))]);
  end
end
