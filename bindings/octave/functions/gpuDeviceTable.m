function table = gpuDeviceTable(names)
  % gpuDeviceTable()
  % T = gpuDeviceTable()
  % T = gpuDeviceTable(NAMES)
  %
  % List the devices of every provider, numbered as gpuDevice numbers them. Below
  % them it says why a device is unavailable, or why a provider has none.
  %
  % Octave has no tables, so T is a struct of columns: Index, Name, Provider,
  % ComputeCapability, DeviceAvailable and DeviceSelected, or the properties of
  % gpuDevice that NAMES lists. Text columns are cell arrays.
  %
  % See also: gpuDevice, gpuDeviceCount.
  if nargin == 0
    names = {'Index', 'Name', 'Provider', 'ComputeCapability', 'DeviceAvailable', 'DeviceSelected'};
  elseif ~ischar(names) && ~iscellstr(names)
    error('gpuDeviceTable: NAMES must be text or a cell array of text, not %s', class(names));
  end
  devices = arrayfun(@parallel.gpu.GPUDevice.getDevice, (1:gpuDeviceCount()).', 'UniformOutput', false);
  columns = struct();
  for name = reshape(cellstr(names), 1, [])
    known = validatestring(name{1}, fieldnames(devices{1}), 'gpuDeviceTable');
    columns.(known) = cellfun(@(device) device.(known), devices, 'UniformOutput', false);
    if ~iscellstr(columns.(known))
      columns.(known) = vertcat(columns.(known){:});
    end
  end
  if nargout > 0
    table = columns;
  else
    print_columns(columns);
    for device = devices(cellfun(@(device) ~device.DeviceAvailable, devices)).'
      printf('  Device %d is unavailable: %s\n', device{1}.Index, device{1}.Problem);
    end
    cellfun(@(line) printf('  No device from %s\n', line), __arrayport__('provider-problems'));
  end
end

function print_columns(columns)
  text = '';
  for [values, name] = columns
    if ~iscell(values)
      values = arrayfun(@mat2str, values, 'UniformOutput', false);
    end
    text = [text, char(strcat({'  '}, [{name}; values]))];
  end
  printf('%s\n', cellstr(text){:});
end
