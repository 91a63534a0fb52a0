function edges = round_edges(low, high, width, count = [])
  % Edges at round numbers that cover LOW to HIGH: COUNT bins, or else bins of about this WIDTH.
  largest = max(abs([low, high]));
  if high - low <= max(sqrt(eps(largest)), realmin)
    count = [count, 1](1);
    margin = max(1, ceil(count * eps(largest))) / 4;
    edges = linspace(floor(2 * (low - margin)) / 2, ceil(2 * (high + margin)) / 2, count + 1);
    return;
  end
  width = max(width, eps(largest));
  decade = 10 ^ floor(log10(width));
  if isempty(count)
    width = decade * [1 2 3 5 10](lookup([0 1.5 2.5 4 7.5], width / decade));
  else
    width = decade * floor(width / decade);
  end
  first = min(width * floor(low / width), low);
  if isempty(count)
    count = max(1, ceil((high - first) / width));
  elseif count > 1
    % The roundest width at which the last bin holds HIGH.
    [narrowest, widest] = deal((high - first) / count, (high - first) / (count - 1));
    step = 10 ^ floor(log10(widest - narrowest));
    width = step * ceil(narrowest / step);
  end
  edges = first + width * (0:count);
  edges(end) = max(edges(end), high);
end
