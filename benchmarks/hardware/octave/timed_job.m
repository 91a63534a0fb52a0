function [program, tolerance] = timed_job(job, n, place)
  % Set up JOB with about N elements, and return the code under test as a function of nothing.
  % PLACE puts an array on the device, or leaves it plain.
  %
  % JOB is 'fusion/triad' for a file in ../../workloads, or 'kernels/sort' for a line in
  % ../../idioms. Such a line reads `name | set-up | timed code`. The set-up has n, its root `side`,
  % and D for PLACE. The timed code sets r.
  benchmarks = fileparts(which('compare_workloads'));
  [group, name] = fileparts(job);
  rand('state', 1);
  randn('state', 1);
  if isfolder(fullfile(benchmarks, 'workloads', group))
    addpath(fullfile(benchmarks, 'workloads', group));
    w = feval(name, num2cell(n){:});
    inputs = cellfun(place, w.inputs, 'UniformOutput', false);
    [code, tolerance] = deal(w.run, w.tolerance);
    program = @() code(inputs{:});
    return;
  end
  lines = fileread(fullfile(benchmarks, 'idioms', [group, '.txt']));
  parts = regexp(lines, ['^', name, ' \| (.*?) \| (.*?)$'], 'tokens', 'once', 'lineanchors');
  variables = after_set_up(parts{1}, place, n, sqrt(n));
  program = @() after_code(parts{2}, variables);
  tolerance = merge(isempty(strfind(parts{1}, 'single')), 1e-9, 1e-4);
end

function variables__ = after_set_up(code__, D, n, side)
  eval(code__);
  for name__ = who()'
    variables__.(name__{1}) = eval(name__{1});
  end
  variables__ = rmfield(variables__, 'code__');
end

function r = after_code(code__, variables__)
  for [value__, name__] = variables__
    eval([name__, ' = value__;']);
  end
  eval(code__);
end
