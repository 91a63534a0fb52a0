function check_trials(trials)
  % Run each trial on plain arrays and on gpuArrays. Both must give the same
  % result, or both an error with the same identifier, and with no fallback.
  %
  % Where compiling is slow, the variable SHARE=n takes one trial in n.
  trials = [trials{:}];
  share = max(str2double(getenv('SHARE')), 1);
  rand('state', 1);
  trials = trials(rand(size(trials)) < 1 / share);
  warning('off', 'all');
  failures = 0;
  % A batch is recorded before any of it is observed, so that its cases share kernels.
  for first = 1:32:numel(trials)
    batch = trials(first:min(first + 31, end));
    outcomes = arrayfun(@(row) attempt(row, @gpuArray), batch);
    wait(gpuDevice());
    for k = 1:numel(batch)
      problem = judge(batch(k), outcomes(k), attempt(batch(k), @(x) x));
      if ~isempty(problem)
        failures += 1;
        printf('%s on %s: %s\n', func2str(batch(k).program), describe(batch(k).arguments), problem);
      end
    end
  end
  printf('%d passed, %d failed\n', numel(trials) - failures, failures);
  assert(failures == 0 && ~isempty(trials));
end

function outcome = attempt(row, place)
  outcome = struct('value', [], 'error', [], 'fallbacks', []);
  rand('state', 1);
  randn('state', 1);
  arrayport('reset-stats');
  try
    outcome.value = row.program(place, row.arguments{:});
  catch failure
    outcome.error = failure;
  end
  outcome.fallbacks = arrayport('fallbacks');
end

function problem = judge(row, actual, expected)
  problem = '';
  if isempty(actual.error)
    try
      % An error that depends on the data comes only now.
      problem = difference(actual.value, ifelse(isempty(expected.error), expected.value, actual.value), row.ulps);
    catch failure
      actual.error = failure;
    end
  end
  if isempty(actual.error) && ~isempty(expected.error)
    problem = ['no error, though Octave says: ', expected.error.message];
  elseif ~isempty(actual.error) && (isempty(expected.error) || ~has_identifier_of(actual.error, expected.error))
    problem = sprintf('[%s] %s', actual.error.identifier, actual.error.message);
    if ~isempty(expected.error)
      problem = sprintf('%s, not [%s]', problem, expected.error.identifier);
    end
  elseif isempty(problem) && isempty(actual.error) && ~isempty(actual.fallbacks) && ~row.may_fall_back
    problem = sprintf('%s fell back: %s', actual.fallbacks(1).operation, actual.fallbacks(1).reason);
  end
end

function same = has_identifier_of(actual, expected)
  same = isempty(expected.identifier) || strcmp(actual.identifier, expected.identifier);
end
