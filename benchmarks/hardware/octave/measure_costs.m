function measure_costs(bits)
  % What a launch, a wait and a transfer of 2^BITS doubles cost a program, on the selected device.
  device = gpuDevice();
  x = gpuArray(rand(4096, 1));
  count = 200;
  waits = least_seconds(@() launch_and_wait(x, device, count));
  write_result('cost', 'launch and wait', 'microseconds', 1e6 * waits / count);
  for n = 2 .^ bits
    plain = rand(n, 1);
    rate = @(seconds) 8e-9 * n / seconds;
    write_result('cost', 'upload', 'elements', n, 'gigabytes_per_second', rate(least_seconds(@() gpuArray(plain))));
    write_result('cost', 'download', 'elements', n, 'gigabytes_per_second', rate(least_download(gpuArray(plain), device)));
  end
end

function x = launch_and_wait(x, device, count)
  for k = 1:count
    x = x + k;
    wait(device);
  end
end

function least = least_download(x, device)
  least = Inf;
  for repeat = 1:3
    x = -x;  % or the host would still have its copy
    wait(device);
    timer = tic();
    gather(x);
    least = min(least, toc(timer));
  end
end
