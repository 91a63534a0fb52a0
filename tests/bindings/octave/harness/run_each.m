function run_each(varargin)
  % Call each function handle, and report every one that fails.
  failures = 0;
  for test = varargin
    try
      arrayport('reset-stats');
      test{1}();
    catch failure
      failures += 1;
      lines = [failure.stack(strcmp(regexprep({failure.stack.name}, '.*>', ''), func2str(test{1}))).line];
      printf('%s, line %s: %s\n', func2str(test{1}), num2str(lines), failure.message);
    end
  end
  printf('%d passed, %d failed\n', nargin - failures, failures);
  assert(failures == 0);
end
