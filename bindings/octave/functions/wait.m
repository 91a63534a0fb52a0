function wait(what)
  % wait(D)
  % wait(G)
  %
  % Compute every gpuArray that is recorded and still held, and return when the
  % devices have finished. D is a gpuDevice and G is a gpuArray. Results are right
  % without this; it is for timing.
  %
  % See also: gpuDevice, gputimeit.
  if ~(isa(what, 'parallel.gpu.GPUDevice') || isgpuarray(what))
    error('wait: the argument must be a gpuDevice or a gpuArray, not %s', class(what));
  end
  __arrayport__('wait');
end
