function measure_job(job, bits)
  % Time JOB with 2^BITS elements, for each of BITS, or else at its own size. While that is cheap,
  % plain Octave is timed too, and a different answer is an error.
  sizes = num2cell(2 .^ bits);
  if isempty(bits)
    sizes = {[]};
  end
  for n = sizes
    try
      measure_size(job, n{1});
    catch failure
      if ~any(strcmp(failure.identifier, {'parallel:gpu:array:OOM', 'Octave:bad-alloc'}))
        rethrow(failure);
      end
      write_result('elements', n{1}, 'problem', failure.message);
    end
  end
end

function measure_size(job, n)
  [program, tolerance] = timed_job(job, n, @gpuArray);
  [least, first, result] = least_seconds(program);
  counts = arrayport('stats');
  figures = {'milliseconds', 1e3 * least, 'first_milliseconds', 1e3 * first, ...
             'launches', counts.launches, 'fallbacks', counts.fallbacks};
  if isempty(n) || n <= 2^20
    program = timed_job(job, n, @(x) x);
    timer = tic();
    expected = program();
    figures(end + (1:2)) = {'plain_milliseconds', 1e3 * toc(timer)};
    assert_same_answer(job, gather(result), expected, tolerance);
  end
  if ~isempty(n)
    figures = [{'elements', n}, figures];
  end
  write_result(figures{:});
end
