function results = through_device(name, inputs, outputs)
  % Call the gpuArray method NAME for plain INPUTS, and give plain results.
  if isempty(inputs)
    error('Octave:invalid-fun-call', 'Invalid call to %s: it needs an array', name);
  elseif ~isnumeric(inputs{1}) && ~islogical(inputs{1})
    error('%s: the first argument must be numeric or logical, not %s', name, class(inputs{1}));
  end
  results = cell(1, max(outputs, 1));
  [results{:}] = feval(name, gpuArray(inputs{1}), inputs{2:end});
  [results{:}] = gather(results{:});
end
