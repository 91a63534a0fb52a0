classdef GPUDevice < handle
  % A device that gpuArrays can live on. See 'help gpuDevice'.

  properties (SetAccess = private)
    Name
    Index
    Provider
    ComputeCapability
    TotalMemory
    MultiprocessorCount
    SupportsDouble
    DeviceSupported
    DeviceAvailable
    Problem
    % These keep their values where a provider tells nothing. Programs divide by them and compare
    % them, so each is a number that does no harm.
    MaxThreadsPerBlock = 1024
    MaxThreadBlockSize = [1024, 1024, 64]
    MaxGridSize = [2147483647, 65535, 65535]
    MaxShmemPerBlock = 49152
    SIMDWidth = 1
    ClockRateKHz = 0
    SingleDoubleRatio = 2
    KernelExecutionTimeout = false
    GPUOverlapsTransfers = false
    CanMapHostMemory = false
    ComputeMode = 'Default'
    DriverModel = 'N/A'
    DriverVersion = 0
    GraphicsDriverVersion = ''
    ToolkitVersion = 0
    UUID = ''
  end

  properties
    % Programs set this. The pool is the same whatever it says.
    CachePolicy = 'balanced'
  end

  properties (Dependent, SetAccess = private)
    AvailableMemory
    FreeMemory
    DeviceSelected
  end

  methods
    function self = GPUDevice(index)
      info = __arrayport__('device', index);
      self.Name = info.name;
      self.Index = index;
      self.Provider = info.provider;
      % Programs compare this as a number, so it is one on every provider.
      self.ComputeCapability = '0.0';
      if strcmp(info.provider, 'cuda')
        self.ComputeCapability = regexprep(info.architecture, '^\D*(\d+)\.?(\d)\D*$', '$1.$2');
      end
      self.TotalMemory = info.memory;
      self.MultiprocessorCount = info.compute_units;
      self.SupportsDouble = info.has_double;
      self.Problem = info.problem;
      self.DeviceSupported = self.DeviceAvailable = isempty(info.problem);

      numbers = @(text) sscanf(text, '%f').';
      release = @(text) [sscanf(text, '%f', 1), 0](1);
      flag = @(text) ~strcmp(text, '0');
      told = {'MaxThreadsPerBlock', 'max_group_size', numbers
              'MaxThreadBlockSize', 'max_group_extents', numbers
              'MaxGridSize', 'max_grid_extents', numbers
              'MaxShmemPerBlock', 'local_memory_bytes', numbers
              'SIMDWidth', 'simd_width', numbers
              'ClockRateKHz', 'clock_khz', numbers
              'SingleDoubleRatio', 'single_to_double_speed', numbers
              'KernelExecutionTimeout', 'has_watchdog', flag
              'GPUOverlapsTransfers', 'copy_engines', flag
              'CanMapHostMemory', 'maps_host_memory', flag
              'ComputeMode', 'compute_mode', @char
              'DriverVersion', 'driver_version', release
              'GraphicsDriverVersion', 'driver_version', @char
              'ToolkitVersion', 'compiler_version', release
              'UUID', 'uuid', @char};
      for row = told(isfield(info.properties, told(:, 2)), :).'
        [name, key, read] = row{:};
        self.(name) = read(info.properties.(key));
      end
    end

    function tf = get.DeviceSelected(self)
      tf = self.Index == __arrayport__('selected');
    end

    function bytes = get.AvailableMemory(self)
      bytes = NaN;
      if self.DeviceSelected
        bytes = __arrayport__('available-memory');
      end
    end

    function bytes = get.FreeMemory(self)
      bytes = self.AvailableMemory;
    end

    function reset(~)
      __arrayport__('reset');
    end

    function names = fieldnames(self)
      names = properties(self);
    end

    function disp(self)
      printf('  GPUDevice with properties:\n\n');
      for name = fieldnames(self).'
        printf('%23s: %s\n', name{1}, num2str(self.(name{1})));
      end
    end
  end

  methods (Static)
    function tf = isAvailable(index)
      tf = canUseGPU() && (nargin == 0 || any(index == find(gpuDeviceTable().DeviceAvailable)));
    end

    function n = count()
      n = gpuDeviceCount();
    end

    function device = current()
      device = gpuDevice();
    end

    function device = getDevice(index)
      device = parallel.gpu.GPUDevice(index);
    end
  end
end
