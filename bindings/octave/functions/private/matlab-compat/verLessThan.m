function tf = verLessThan(name, wanted)
  % Octave's verLessThan, which after arrayport('matlab-compat') also knows
  % 'matlab', 'parallel' and 'distcomp'.
  narginchk(2, 2);
  product = claimed_products(name);
  if isempty(product)
    tf = call_shadowed('verLessThan', name, wanted);
  elseif strncmpi(wanted, 'R', 1)
    tf = isMATLABReleaseOlderThan(wanted);
  else
    tf = compare_versions(product.Version, wanted, '<');
  end
end
