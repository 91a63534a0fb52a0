function y = placed_like(y, x)
  % Y, on the device if X is there.
  if isgpuarray(x)
    y = gpuArray(y);
  end
end
