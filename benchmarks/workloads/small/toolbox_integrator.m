function w = toolbox_integrator()
  % An adaptive Runge-Kutta pair on a ring of pendulums: a condition on every step's error.
  w.inputs = {[randn(8, 1); zeros(8, 1)]};
  w.run = @integrate;
  w.tolerance = 1e-8;
  w.gathered = true;
end

function history = integrate(y)
  history = zeros(numel(y), 400, 'like', y);
  h = 0.1;
  k1 = slope(y);
  accepted = 0;
  while accepted < columns(history)
    k2 = slope(y + h / 2 * k1);
    k3 = slope(y + 3 * h / 4 * k2);
    next = y + h / 9 * (2 * k1 + 3 * k2 + 4 * k3);
    k4 = slope(next);
    miss = max(abs(h / 72 * (6 * k2 - 5 * k1 + 8 * k3 - 9 * k4)) ./ (1 + abs(y)));
    if miss > 1e-5
      h = h / 2;
      continue;
    elseif miss < 2e-6
      h = 1.5 * h;
    end
    [y, k1] = deal(next, k4);
    accepted = accepted + 1;
    history(:, accepted) = y;
  end
end

function rate = slope(y)
  angle = y(1:8);
  speed = y(9:16);
  rate = [speed; angle([2:8, 1]) + angle([8, 1:7]) - 2 * angle - sin(angle) - 0.1 * speed];
end
