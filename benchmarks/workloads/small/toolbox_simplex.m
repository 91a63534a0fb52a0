function w = toolbox_simplex()
  % A Nelder-Mead search: sorting, indexing and indexed assignment between conditions.
  w.inputs = {randn(12, 13)};
  w.run = @search;
  w.tolerance = 1e-6;
  w.gathered = true;
end

function points = search(points)
  costs = rosenbrock(points);
  for step = 1:800
    [costs, order] = sort(costs);
    points = points(:, order);
    centre = sum(points(:, 1:end - 1), 2) / rows(points);
    away = centre - points(:, end);
    trial = centre + away;
    cost = rosenbrock(trial);
    if cost < costs(1)
      further = trial + away;
      further_cost = rosenbrock(further);
      if further_cost < cost
        [trial, cost] = deal(further, further_cost);
      end
    elseif cost >= costs(end - 1)
      trial = centre - away / 2;
      cost = rosenbrock(trial);
    end
    if cost < costs(end)
      points(:, end) = trial;
      costs(end) = cost;
    else
      points = (points + points(:, 1)) / 2;
      costs = rosenbrock(points);
    end
  end
end

function cost = rosenbrock(x)
  head = x(1:end - 1, :);
  cost = sum(100 * (x(2:end, :) - head .^ 2) .^ 2 + (1 - head) .^ 2, 1);
end
