function x = padded(x, reach, how)
  % X with REACH(k) more elements at both ends of dimension k. HOW is 'replicate', 'symmetric',
  % 'circular' or a number to fill with.
  for dimension = find(reach > 0)
    n = size(x, dimension);
    places = -reach(dimension):n - 1 + reach(dimension);
    picks = repmat({':'}, 1, max(ndims(x), dimension));
    if strcmp(how, 'circular')
      picks{dimension} = mod(places, n) + 1;
    elseif strcmp(how, 'symmetric')
      picks{dimension} = min(mod(places, 2 * n), mod(-places - 1, 2 * n)) + 1;
    else
      picks{dimension} = min(max(places, 0), n - 1) + 1;
    end
    x = x(picks{:});
    if isnumeric(how)
      picks{dimension} = find(places < 0 | places >= n);
      x(picks{:}) = how;
    end
  end
end
