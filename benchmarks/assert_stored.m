function assert_stored(name, result)
  % A time counts only if RESULT was on the device, and computed, when the clock stopped.
  if ~isa(result, 'gpuArray')
    error('%s: the result left the device', name);
  end
  if ~isempty(strfind(arrayport('describe', result), 'unknown'))
    error('%s: the result was not yet computed when the clock stopped', name);
  end
end
