function outcome = replayed_outcome(f, inputs, count)
  % The results in a cell, or the error. The random streams are left where they were.
  generators = {@rand, @randn, @rande, @randg, @randp};
  states = cellfun(@(draw) draw('state'), generators, 'UniformOutput', false);
  restore = @() cellfun(@(draw, state) draw('state', state), generators, states);
  restore();  % which also leaves the old generators, if a test chose them by a 'seed'
  outcome = cell(1, count);
  try
    [outcome{1:count}] = f(inputs{:});
    wait(gpuDevice());
  catch outcome
  end
  restore();
end
