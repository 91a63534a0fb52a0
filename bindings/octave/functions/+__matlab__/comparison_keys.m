function keys = comparison_keys(name, x, method)
  % What MATLAB's 'ComparisonMethod' compares, and then what breaks its ties.
  switch __matlab__.one_of(name, 'ComparisonMethod', method, 'auto real abs')
    case 'auto'
      keys = {x};
    case 'real'
      keys = {real(x), imag(x)};
    case 'abs'
      keys = {abs(ifelse(isinteger(x), double(x), x)), angle(double(x))};
  end
end
