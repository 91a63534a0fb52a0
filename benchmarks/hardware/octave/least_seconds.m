function [least, first, result] = least_seconds(program)
  % Time PROGRAM through to a stored result. The first call, which compiles, is given apart. The
  % device's counts are then those of the last call.
  device = gpuDevice();
  seconds = [];
  while numel(seconds) < 2 || (numel(seconds) < 20 && sum(seconds(2:end)) < 0.25)
    clear result;
    wait(device);
    arrayport('reset-stats');
    timer = tic();
    result = program();
    wait(device);
    seconds(end + 1) = toc(timer);
  end
  [least, first] = deal(min(seconds(2:end)), seconds(1));
end
