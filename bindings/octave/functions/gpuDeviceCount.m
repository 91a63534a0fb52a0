function count = gpuDeviceCount(which)
  % N = gpuDeviceCount()
  % N = gpuDeviceCount(WHICH)
  %
  % The number of devices, over all providers. The CPU provider counts as one.
  % WHICH is 'all', 'supported' or 'available', which all give the same number.
  %
  % It is an error if the provider that the settings name cannot start.
  %
  % See also: gpuDevice, canUseGPU.
  if nargin == 1
    validatestring(which, {'all', 'supported', 'available'}, 'gpuDeviceCount');
  end
  count = __arrayport__('device-count');
end
