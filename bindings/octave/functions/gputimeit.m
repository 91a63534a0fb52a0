function seconds = gputimeit(f, outputs)
  % T = gputimeit(F)
  % T = gputimeit(F, N)
  %
  % The median time, in seconds, that the function handle F takes to run and to
  % have its N outputs computed. A first call, which may compile kernels, is left
  % out. N is 1, or 0 if F returns nothing; an array that F does not return or
  % keep is never computed.
  %
  % Example:
  %
  %   x = rand(1e7, 1, 'gpuArray');
  %   gputimeit(@() sum(x .^ 2))
  %
  % See also: wait, tic, toc.
  if nargin < 1 || ~is_function_handle(f)
    error('gputimeit: F must be a function handle');
  end
  if nargin < 2
    outputs = 0;
  end
  validateattributes(outputs, {'numeric'}, {'scalar', 'integer', 'nonnegative'}, 'gputimeit', 'N');

  time_once(f, outputs);
  times = [];
  while numel(times) < 3 || (sum(times) < 0.2 && numel(times) < 1000)
    times(end + 1) = time_once(f, outputs);
  end
  seconds = median(times);
end

function seconds = time_once(f, outputs)
  results = cell(1, outputs);
  __arrayport__('wait');
  timer = tic();
  % With no outputs asked for, this still keeps a first one if F gives it.
  [results{1:outputs}] = f();
  __arrayport__('wait');
  seconds = toc(timer);
end
