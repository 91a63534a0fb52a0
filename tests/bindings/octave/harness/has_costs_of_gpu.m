function answer = has_costs_of_gpu()
  % Whether a launch on the selected device is dear, and its arithmetic nearly free.
  answer = any(strcmp(gpuDevice().Provider, {'cuda', 'quirky'}));
end
