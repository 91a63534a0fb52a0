function varargout = on_both(f, varargin)
  % Call F, and give its results or its error. Also call it with gpuArray arguments, and note how
  % that outcome differs.
  %
  % on_both(ULPS) starts the counts, and on_both() gives them. on_both(FILE) gives the differences
  % that were noted since it was last asked, under that file's name.
  persistent counts ulps notes = {} is_busy = false turns = struct();
  most_turns = 250;
  if nargin == 0
    varargout = {counts};
    return;
  elseif isnumeric(f)
    [ulps, counts] = deal(f, struct('seen', 0, 'calls', 0, 'failed', 0, 'dense', 0, 'stayed', 0));
    return;
  elseif ischar(f)
    [~, name] = fileparts(f);
    varargout = {[cellfun(@(note) [name, ': ', note, "\n"], notes, 'UniformOutput', false){:}, '']};
    [notes, turns] = deal({}, struct());
    return;
  end
  is_array = cellfun(@(x) isnumeric(x) || islogical(x), varargin);
  name = func2str(f);
  counts.seen += ~is_busy;
  if ~isfield(turns, name)
    turns.(name) = 0;
  end
  % Some tests call one function thousands of times in a loop.
  if is_busy || ~any(is_array) || ++turns.(name) > most_turns || mod(counts.seen, share()) ~= 0 ...
      || any(cellfun(@numel, varargin) > 1e6)
    [varargout{1:nargout}] = f(varargin{:});
    return;
  end

  is_busy = true;
  unwind_protect
    inputs = cellfun(@as_full, varargin, 'UniformOutput', false);
    expected = outcome_of(f, inputs, nargout);
    placed = inputs;
    placed(is_array) = cellfun(@gpuArray, inputs(is_array), 'UniformOutput', false);
    arrayport('reset-stats');
    actual = outcome_of(f, placed, nargout);
    is_dense = all(is_array | cellfun(@(x) ischar(x) || is_function_handle(x), inputs)) ...
        && ~any(cellfun(@issparse, inputs)) && iscell(expected) && ~any(cellfun(@ischar, expected));
    counts.calls += 1;
    counts.dense += is_dense;
    counts.stayed += is_dense && count_of('fallbacks') == 0;
    problem = judge(actual, expected, ulps);
    if ~isempty(problem) && ~is_listed_exception(name, inputs, actual, expected, ulps) ...
        && ~is_within_rounding(f, inputs, actual, expected, ulps)
      counts.failed += 1;
      notes{end + 1} = sprintf('%s %s: %s', name, describe(inputs), problem);
    end
    [varargout{1:nargout}] = f(varargin{:});
  unwind_protect_cleanup
    is_busy = false;
  end
end

function x = as_full(x)
  if isnumeric(x) && ~issparse(x) && ~any(strfind(typeinfo(x), 'complex matrix')) && ~isscalar(x)
    x = full(x);
  end
end

function outcome = outcome_of(f, inputs, count)
  % The results in a cell, or the error. The random streams are left where they were.
  generators = {@rand, @randn, @rande, @randg, @randp};
  states = cellfun(@(draw) draw('state'), generators, 'UniformOutput', false);
  outcome = cell(1, count);
  try
    [outcome{1:count}] = f(inputs{:});
    wait(gpuDevice());
  catch outcome
  end
  cellfun(@(draw, state) draw('state', state), generators, states);
end

function yes = is_within_rounding(f, inputs, actual, expected, ulps)
  % Whether Octave's own results move as far when the inputs move by an ULP. If so, the problem is
  % ill-conditioned, and ULPS counts in units of that movement.
  yes = false;
  % A movement of nearly all the digits may be a decision that flipped, unless the function is smooth.
  most = ifelse(any(strcmp(func2str(f), {'chirp', 'filtfilt', 'inv'})), 60, 40);
  for turn = 1:4 * (iscell(actual) && iscell(expected))
    moved = outcome_of(f, cellfun(@(x) nudged(x, turn), inputs, 'UniformOutput', false), numel(expected));
    if iscell(moved) && isempty(difference(moved, expected, -2^most))
      sensitivity = find(arrayfun(@(k) isempty(difference(moved, expected, -2^k)), 1:most), 1);
      yes = yes || isempty(difference(actual, expected, ulps * 2^(sensitivity - 1)));
    end
  end
end

function x = nudged(x, turn)
  if isfloat(x) && ~issparse(x) && (numel(x) > 2 || any(x ~= fix(x)))
    x = x .* (1 + eps(class(x)) * sign(sin(turn * reshape(1:numel(x), size(x)) .^ 2)));
  end
end

function problem = judge(actual, expected, ulps)
  if iscell(actual) && iscell(expected)
    problem = difference(actual, expected, ulps);
  elseif iscell(actual)
    problem = ['no error, though Octave says: ', strtok(expected.message, "\n")];
  elseif iscell(expected)
    problem = sprintf('%s (in %s)', actual.message, actual.stack(1).name);
  else
    problem = error_difference(actual, expected);
  end
end
