function counts = mandelbrot_set(place = @gpuArray, side = 400)
  % arrayfun compiles the loop below into one kernel.
  [re, im] = meshgrid(place(linspace(-2.1, 0.7, side)), place(linspace(-1.3, 1.3, side)));
  counts = arrayfun(@escape_count, re, im);
end

function count = escape_count(re, im)
  c = complex(re, im);
  z = c;
  count = 0;
  while count < 50 && abs(z) <= 2
    z = z * z + c;
    count = count + 1;
  end
end
