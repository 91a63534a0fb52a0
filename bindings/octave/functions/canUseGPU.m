function tf = canUseGPU()
  % TF = canUseGPU()
  %
  % True if gpuArray has a device to run on. The CPU provider counts as one.
  % If there is none, a warning says why.
  %
  % See also: gpuDevice, gpuDeviceCount.
  try
    __arrayport__('selected');
    tf = true;
  catch failure
    warning('arrayport:no-device', 'canUseGPU: %s', failure.message);
    tf = false;
  end
end
