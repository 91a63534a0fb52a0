function check_trials(trials)
  % Run each trial on plain arrays and on gpuArrays. Both must give the same
  % result or the same error, and with no fallback. If the variable PLACED is set, automatic
  % placement takes the place of gpuArray.
  trials = [trials{:}];
  rand('state', 1);
  trials = trials(rand(size(trials)) < 1 / share());
  warning('off', 'all');
  failures = 0;
  % A batch is recorded before any of it is observed, so that its cases share kernels.
  for first = 1:32:numel(trials)
    batch = trials(first:min(first + 31, end));
    if isempty(getenv('PLACED'))
      runs = arrayfun(@(row) attempt(row, @gpuArray), batch);
      wait(gpuDevice());
    else
      arrayport('auto', 'on', 2);
      runs = arrayfun(@(row) attempt(row, @placed), batch);
      arrayport('auto', 'off');
    end
    for k = 1:numel(batch)
      problem = judge(batch(k), runs(k), attempt(batch(k), @(x) x));
      if ~isempty(problem)
        failures += 1;
        printf('%s on %s: %s\n', func2str(batch(k).program), describe(batch(k).arguments), problem);
      end
    end
  end
  printf('%d passed, %d failed\n', numel(trials) - failures, failures);
  assert(failures == 0 && ~isempty(trials));
end

function run = attempt(row, place)
  rand('state', 1);
  randn('state', 1);
  arrayport('reset-stats');
  try
    value = row.program(place, row.arguments{:});
    outcome = {value};
  catch outcome
  end
  run = struct('outcome', {outcome}, 'fallbacks', arrayport('fallbacks'));
end

function problem = judge(row, actual, expected)
  problem = outcome_difference(actual.outcome, expected.outcome, row.ulps);
  if isempty(problem) && iscell(actual.outcome) && ~isempty(actual.fallbacks) && ~row.may_fall_back
    problem = sprintf('%s fell back: %s', actual.fallbacks(1).operation, actual.fallbacks(1).reason);
  end
end
