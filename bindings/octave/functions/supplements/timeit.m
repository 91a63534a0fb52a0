function seconds = timeit(f, varargin)
  % T = timeit(F)
  % T = timeit(F, N)
  %
  % The median time, in seconds, that the function handle F takes to give N outputs.
  % Work on gpuArrays is waited for, as by gputimeit.
  %
  % See also: gputimeit, tic, toc.
  if nargin < 1 || ~is_function_handle(f)
    error('timeit: F must be a function handle');
  end
  seconds = gputimeit(f, varargin{:});
end
