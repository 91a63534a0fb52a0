function test_devices()
  % Listing and choosing devices, and what toolboxes ask before they use one.
  run_each(localfunctions(){:});
end

function the_table_lists_every_device_and_marks_the_selected_one()
  table = gpuDeviceTable();
  assert(table.Index, (1:gpuDeviceCount()).');
  assert(find(table.DeviceSelected), gpuDevice().Index);
  assert(table.Provider{1}, getenv('ARRAYPORT_PROVIDER'));
  assert(all(table.DeviceAvailable));
  assert(numel(regexp(evalc('gpuDeviceTable'), '^ +\d', 'lineanchors')), gpuDeviceCount('available'));
  assert(fieldnames(gpuDeviceTable({'name', 'TotalMemory'})), {'Name'; 'TotalMemory'});
  assert(gpuDeviceTable('SupportsDouble').SupportsDouble(1), true);
  fail('gpuDeviceTable(''Colour'')', 'Colour');
  fail('gpuDeviceTable(1)', 'not double');
end

function a_device_has_the_properties_that_programs_read()
  for index = 1:gpuDeviceCount()
    device = parallel.gpu.GPUDevice.getDevice(index);
    assert(cellfun(@numel, {device.MaxGridSize, device.MaxThreadBlockSize, device.DriverVersion}), [3, 3, 1]);
    assert(islogical(device.KernelExecutionTimeout) && device.MaxThreadsPerBlock >= 1);
    assert(device.ClockRateKHz > 0 && device.CanMapHostMemory);
    assert(~isempty(strfind(evalc('disp(device)'), 'SIMDWidth')));
  end
  assert(isempty(strfind(evalc('validateGPU(''all'')'), 'FAILED')));
  assert(~isempty(strfind(evalc('validateGPU(99)'), 'FAILED: gpuDevice: there is no device 99')));
end

function arrays_stay_usable_across_a_switch()
  stored = gpuArray(magic(4));
  pending = stored + 1;
  for index = [gpuDeviceCount(), 1]
    assert(gpuDevice(index).Index, index);
    assert(find(gpuDeviceTable().DeviceSelected), index);
    pending = pending + stored;
    wait(gpuDevice());
  end
  assert(gather(pending), 3 * magic(4) + 1);
  fail('gpuDevice(gpuDeviceCount() + 1)', 'there is no device');
end

function cuda_code_is_refused_in_one_line()
  fail('parallel.gpu.CUDAKernel(''user_kernels/several.cu'', ''scale'')', '^kernel scale: cpu:0: it runs no kernels in CUDA$');
  fail('mexcuda a.cu', '^mexcuda is not supported[^\n]*$');
end

function version_checks_pass_only_when_asked_to()
  fail('verLessThan(''matlab'', ''8.0'')', 'not installed');
  [products, octave_version, before] = deal(ver(), version(), path());
  assert(evalc('arrayport matlab-compat, arrayport matlab-compat'), '');
  assert(version(), octave_version);

  for name = {'matlab', 'MATLAB', 'parallel', 'distcomp'}
    assert([verLessThan(name{1}, '8.3'), verLessThan(name{1}, '9.14.0'), verLessThan(name{1}, '99')], ...
           [false, false, true]);
    assert(str2double(ver(name{1}).Version) > 9);
  end
  assert({ver().Name}, [{products.Name}, {'MATLAB', 'Parallel Computing Toolbox'}]);
  assert(version('-release'), '2024b');
  assert(cellfun(@isMATLABReleaseOlderThan, {'R2020a', 'R2024b', 'R2025a'}), [false, false, true]);
  assert(~verLessThan('matlab', 'R2016a'));
  assert(license('test', 'Distrib_Computing_Toolbox'));
  assert(~isempty(strfind(evalc('ver matlab'), 'R2024b')));

  % Every other question still gets Octave's answer.
  assert([verLessThan('Octave', '99'), verLessThan('Octave', '7')], [true, false]);
  assert(~license('test', 'Image_Toolbox'));
  assert(license(), 'GNU General Public License');
  fail('verLessThan(''images'', ''1'')', 'not installed');
  assert(~verLessThan('matlab', '9'));
  path(before);
end
