function yes = is_within_rounding(f, inputs, actual, expected, ulps)
  % Whether Octave's own results move as far when the inputs move by an ULP. If so, the problem is
  % ill-conditioned, and ULPS counts in units of that movement.
  yes = false;
  % A movement of nearly all the digits may be a decision that flipped, unless the function is smooth.
  most = ifelse(any(strcmp(func2str(f), {'chirp', 'filtfilt', 'inv'})), 60, 40);
  % A model that is fitted to moved labels is another model, and its fit may never end.
  for turn = 1:4 * (iscell(actual) && iscell(expected) && ~any(cellfun(@isobject, expected)))
    moved = replayed_outcome(f, cellfun(@(x) nudged(x, turn), inputs, 'UniformOutput', false), numel(expected));
    if iscell(moved) && isempty(difference(moved, expected, -2^most))
      sensitivity = find(arrayfun(@(k) isempty(difference(moved, expected, -2^k)), 1:most), 1);
      yes = yes || isempty(difference(actual, expected, ulps * 2^(sensitivity - 1)));
    end
  end
end

function x = nudged(x, turn)
  if isfloat(x) && ~issparse(x) && (numel(x) > 2 || any(x ~= fix(x)))
    x = x .* (1 + eps(class(x)) * sign(sin(turn * reshape(1:numel(x), size(x)) .^ 2)));
  end
end
