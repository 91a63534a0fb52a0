function assert_either_way(f, x, expected, ulps = -16)
  % F gives EXPECTED for the plain array X, and also for a gpuArray, with no fallback.
  for place = {@(x) x, @gpuArray}
    problem = difference(f(place{1}(x)), expected, ulps);
    assert(isempty(problem), '%s after %s: %s', func2str(f), func2str(place{1}), problem);
  end
  assert(count_of('fallbacks') == 0, '%s: %s', func2str(f), evalc('arrayport(''fallbacks'')'));
end
