function [count, indices] = gpuDeviceCount(which = 'all')
  % N = gpuDeviceCount()
  % [N, INDICES] = gpuDeviceCount(WHICH)
  %
  % The number of devices, over all providers. The CPU provider counts as one.
  % WHICH is 'all', or 'supported' or 'available' for those that can be opened.
  %
  % It is an error if the provider that the settings name cannot start.
  %
  % See also: gpuDevice, canUseGPU.
  indices = 1:__arrayport__('device-count');
  if ~strcmp(validatestring(which, {'all', 'supported', 'available'}, 'gpuDeviceCount'), 'all')
    indices = find(gpuDeviceTable().DeviceAvailable).';
  end
  count = numel(indices);
end
