function stream = global_stream(replacement)
  % The parallel.gpu.RandStream whose state is the device's own. It is empty until one is asked for.
  persistent current = [];
  mlock();
  stream = current;
  if nargin > 0
    current = replacement;
  end
end
