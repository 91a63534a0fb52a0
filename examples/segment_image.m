function areas = segment_image(place = @gpuArray, side = 1000)
  % Blur a noisy picture, keep its brightest fifth, and measure the connected regions.
  randn('state', 1);
  picture = place(randn(side));
  bell = exp(-(-6:6) .^ 2 / 8);
  smooth = conv2(bell, bell, picture, 'same');
  levels = sort(smooth(:));
  bright = smooth > levels(round(0.8 * end));

  % Each pixel takes the highest label beside it, until none changes.
  labels = bright .* reshape(1:side ^ 2, side, side);
  do
    before = labels;
    labels(2:end, :) = max(labels(2:end, :), labels(1:end-1, :)) .* bright(2:end, :);
    labels(1:end-1, :) = max(labels(1:end-1, :), labels(2:end, :)) .* bright(1:end-1, :);
    labels(:, 2:end) = max(labels(:, 2:end), labels(:, 1:end-1)) .* bright(:, 2:end);
    labels(:, 1:end-1) = max(labels(:, 1:end-1), labels(:, 2:end)) .* bright(:, 1:end-1);
  until isequal(labels, before)

  [~, ~, region] = unique(labels(bright));
  areas = sort(accumarray(region, 1), 'descend');
end
