function check_no_fallbacks()
  % Functions that Octave writes with loops, cells or sparse matrices, and that stay on the device.
  x = [0 0.5 1.5 2 3.5 4];
  A = magic(5) + sin(1:5);
  S = sparse([1 3 4 2], [1 1 2 3], [5 6 7 8], 4, 3);
  groups = [1; 3; 1; 3; 4];
  trials = {
    trial(0, @(D) eps(D([0 1 -1e300 Inf NaN 1e-310])))
    trial(0, @(D) arrayfun(@(v) eps(v) + eps + bitand(v, 6) + bitshift(bitxor(v, 1), 2) + bitor(v, 8), D(1:9)))
    trial(-2^12, @(D) polyfit(D(x), D(sin(x)), 2))
    trial(0, @(D) {toeplitz(D(x)), toeplitz(D(x), D(x(1:3))), vander(D(x)), mat2cell(D(A), [2 3], [4 1])})
    trial(-64, @(D) {corrcoef(D(A)), corrcoef(D(x), D(x .^ 2))})
    trial(-256, @(D) {interp1(x, D(sin(x)), D(0:0.3:4), 'spline'), spline(D(x), D(cos(x)), 1:3), interp2(D(A), 1, 'spline')})
    trial(0, @(D) cellfun(@(f) accumarray(D(groups), D([2; 0; 3; 5; 0]), [], f), {@prod, @any, @all}, 'UniformOutput', false))
    trial(0, @(D) {D(S)(3, 1), D(S)(:, 2), D(S)([4 1 1], 2:-1:1), D(S)(:), D(S)([3 8]), reshape(D(S), 2, 6)})
    trial(0, @(D) subsasgn(D(S), substruct('()', {2:3, 1}), [1; 0]))
    trial(-2^12, @(D) last_state(@ode45, D((1:200).')))
    trial(-2^12, @(D) last_state(@ode23, D((1:200).')))
    trial(-2^24, @(D) sort(eigs(D(spdiags((1:300).' .^ [0 2 0], -1:1, 300, 300)), 3)))
    trial(-2^24, @(D) svds(D(spdiags((1:300).' .^ [1 2], 0:1, 300, 200)), 3))};
  check_trials(trials);

  arrayport('reset-stats');
  last_state(@ode45, ones(1e4, 1, 'gpuArray'));
  assert(count_of('bytes_downloaded') < 8e4);
end

function y = last_state(solver, start)
  [~, states] = solver(@(t, y) -y, [0 1], start);
  y = states(end, :);
end
