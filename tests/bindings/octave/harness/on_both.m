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
    expected = replayed_outcome(f, inputs, nargout);
    placed = inputs;
    placed(is_array) = cellfun(@gpuArray, inputs(is_array), 'UniformOutput', false);
    arrayport('reset-stats');
    actual = replayed_outcome(f, placed, nargout);
    is_dense = all(is_array | cellfun(@(x) ischar(x) || is_function_handle(x), inputs)) ...
        && ~any(cellfun(@issparse, inputs)) && iscell(expected) && ~any(cellfun(@ischar, expected));
    counts.calls += 1;
    counts.dense += is_dense;
    counts.stayed += is_dense && count_of('fallbacks') == 0;
    problem = outcome_difference(actual, expected, ulps);
    if ~isempty(problem) && ~is_listed_exception(name, inputs, actual, expected, ulps) ...
        && ~is_within_rounding(f, inputs, actual, expected, ulps) && is_repeatable(f, inputs, expected)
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

function yes = is_repeatable(f, inputs, expected)
  % Some results hold a time, or draws from the C library, and differ between two plain calls.
  yes = ~iscell(expected) || isempty(outcome_difference(replayed_outcome(f, inputs, numel(expected)), expected, 0));
end
