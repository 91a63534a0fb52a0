function compare_overheads()
  % What the binding costs a program that does not use it, and arrayfun beside vectorised code.
  octave = @(options, code) seconds_of(@() system(sprintf('octave-cli -q --no-history %s --eval "%s"', options, code)));
  binding = sprintf('--path "%s"', fileparts(which('gpuDevice')));
  report('start-up, ms', 1e3 * octave('', '1;'), 1e3 * octave(binding, '1;'));
  loop = 'for k = 1:1e5, x = sum(zeros(2) + sin(k)); if k < 3e3, randi(5); end, end';
  report('plain loop, ms', 1e3 * (octave('', loop) - octave('', '1;')), 1e3 * (octave(binding, loop) - octave(binding, '1;')));

  [re, im] = meshgrid(linspace(-2, 0.6, 1000), linspace(-1.2, 1.2, 1000));
  c = gpuArray(complex(re, im));
  printf('Mandelbrot: %.1f ms vectorised, %.1f ms in arrayfun\n', 1e3 * gputimeit(@() vectorised(c)), ...
         1e3 * gputimeit(@() arrayfun(@escape_count, c)));
end

function report(name, without, with)
  printf('%-24s %8.2f plain %8.2f with arrayport\n', name, without, with);
end

function least = seconds_of(program)
  least = Inf;
  for run = 1:5
    timer = tic();
    program();
    least = min(least, toc(timer));
  end
end

function count = vectorised(c)
  z = c;
  count = 0 * real(c);
  for step = 1:50
    count = count + (abs(z) <= 2);
    z = z .* z + c;
  end
end

function count = escape_count(c)
  z = c;
  count = 0;
  while count < 50 && abs(z) <= 2
    z = z * z + c;
    count = count + 1;
  end
end
