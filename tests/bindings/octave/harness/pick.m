function choice = pick(choices)
  choice = choices{randi(numel(choices))};
end
