function centres = kmeans_clusters(place = @gpuArray, n = 1e6, steps = 20)
  % Lloyd's k-means on points in the plane.
  k = 8;
  randn('state', 1);
  points = place(randn(n, 2) + 4 * randn(k, 2)(mod(1:n, k) + 1, :));
  centres = points(1:k, :);
  for step = 1:steps
    distances = (points(:, 1) - centres(:, 1).') .^ 2 + (points(:, 2) - centres(:, 2).') .^ 2;
    [~, nearest] = min(distances, [], 2);
    counts = accumarray(nearest, 1, [k, 1]);
    centres = [accumarray(nearest, points(:, 1), [k, 1]), accumarray(nearest, points(:, 2), [k, 1])] ./ counts;
  end
end
