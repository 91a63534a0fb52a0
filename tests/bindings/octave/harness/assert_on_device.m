function assert_on_device(actual, expected, ulps = 0)
  % ACTUAL is a gpuArray with this value, and nothing has fallen back.
  assert(isgpuarray(actual), 'the result is not a gpuArray');
  problem = difference(actual, expected, ulps);
  assert(isempty(problem), '%s', problem);
  assert(count_of('fallbacks') == 0, '%s', evalc('arrayport(''fallbacks'')'));
end
