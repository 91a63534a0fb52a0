function validateGPU(which = [])
  % validateGPU()
  % validateGPU(INDEX)
  % validateGPU('all')
  %
  % Check that the selected device, device INDEX or every device can be selected,
  % hold an array and run a kernel. A line is printed for each check.
  %
  % See also: gpuDevice, gpuDeviceTable, canUseGPU.
  if ~passes('Start a provider', @() __arrayport__('selected'))
    return;
  end
  selected = __arrayport__('selected');
  if strcmpi(which, 'all')
    which = 1:gpuDeviceCount();
  end
  unwind_protect
    for index = ifelse(isempty(which), selected, which(:).')
      if passes(sprintf('Select device %d', index), @() gpuDevice(index))
        printf('  %s, on %s\n', gpuDevice().Name, gpuDevice().Provider);
        x = single(1:1000);
        passes('Hold an array', @() assert(gather(gpuArray(x(:))), x(:)));
        passes('Run a kernel', @() check_kernel(x(:)));
      end
    end
  unwind_protect_cleanup
    gpuDevice(selected);
  end
end

function check_kernel(x)
  before = arrayport('stats').fallbacks;
  assert(gather(sum(2 * gpuArray(x) + 1)), sum(2 * x + 1));
  assert(arrayport('stats').fallbacks == before, 'the kernel ran on another device');
end

function passed = passes(title, check)
  passed = true;
  try
    check();
    printf('%-20s PASSED\n', title);
  catch failure
    passed = false;
    printf('%-20s FAILED: %s\n', title, failure.message);
  end
end
