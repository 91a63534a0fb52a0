function price_options()
  % The same program on plain arrays and on gpuArray. Run it with scripts/run.
  n = 4e6;
  spot = 50 + 100 * rand(n, 1);
  strike = 50 + 100 * rand(n, 1);
  years = 0.25 + 2 * rand(n, 1);
  printf('Pricing %d options on %s\n', n, gpuDevice().Name);

  tic;
  expected = call_price(spot, strike, years);
  plain_time = toc;

  [spot, strike, years] = deal(gpuArray(spot), gpuArray(strike), gpuArray(years));
  device_time = gputimeit(@() call_price(spot, strike, years));
  price = gather(call_price(spot, strike, years));

  printf('  plain Octave %8.1f ms\n', 1e3 * plain_time);
  printf('  gpuArray     %8.1f ms, %.1f times as fast\n', 1e3 * device_time, plain_time / device_time);
  printf('  the prices differ by at most %.1e\n', max(abs(price - expected)));
end

function price = call_price(spot, strike, years)
  % The Black-Scholes formula.
  rate = 0.02;
  spread = 0.3 * sqrt(years);
  d1 = (log(spot ./ strike) + rate * years) ./ spread + spread / 2;
  normal_cdf = @(x) 0.5 * erfc(-x / sqrt(2));
  price = spot .* normal_cdf(d1) - strike .* exp(-rate * years) .* normal_cdf(d1 - spread);
end
