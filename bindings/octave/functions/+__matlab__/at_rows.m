function y = at_rows(x, picks)
  % From each column of X, the elements that the same column of PICKS names.
  y = reshape(x(picks + rows(x) * (0:columns(x) - 1)), size(picks));
end
