function w = sweep_workload(count)
  % Six elementwise operations, one of them transcendental, on COUNT elements.
  w.inputs = {rand(count, 1)};
  w.run = @(x) 2 * x .* (1 - x) + exp(-x);
  w.tolerance = 1e-14;
  w.calls = min(ceil(2e6 / count), 500);
end
