function test_spectral_steps()
  % Work between a transform and its inverse may be recorded before it is known which steps are real.
  % Whatever is then asked of any step has Octave's answer.
  run_each(@each_step_agrees, @a_step_that_waited_in_memory_agrees, @a_part_agrees_with_its_whole, ...
           @a_long_run_of_steps_agrees, @transforms_of_reals_come_back_real_in_any_order);
end

function assert_agrees(actual, expected, label)
  assert(isreal(actual) == isreal(expected), '%s: it should be %s', label, typeinfo(expected));
  problem = difference(actual, expected, -64, 1);
  assert(isempty(problem), '%s: %s', label, problem);
end

function [signals, filters] = inputs()
  % The first three signals have real spectra. The last filter is unsymmetric only where that of a
  % constant is zero.
  signals = {zeros(8, 1), ones(8, 1), eye(8, 1) + 0, [1; 5; 2; 2; 7; 3; 1; 9], (1:8)' * (1 + 2i)};
  filters = {2, [4; 3; 2; 1; 0; 1; 2; 3] + 1, fft((1:8)' .^ 2), (1:8)'};
end

function each_step_agrees()
  [signals, filters] = inputs();
  for step = {@(x, H) fft(x) .* H, @(x, H) H - fft(x), @(x, H) fft(x) ./ H, @(x, H) fft(x) .* H + fft(x)}
    for x = [signals, {repmat([signals{2:3}], 1, 256), repmat([signals{3:4}], 1, 256)}]  % large equals are merged
      for H = filters
        [spectrum, expected] = deal(@() step{1}(gpuArray(x{1}), H{1}), step{1}(x{1}, H{1}));
        label = sprintf('%s of %s and %s', func2str(step{1}), mat2str(x{1}(:, end)), mat2str(H{1}, 3));
        [signal, held] = deal(ifft(spectrum()), spectrum());
        assert_agrees(real(ifft(spectrum())), real(ifft(expected)), label);
        assert_agrees(signal, ifft(expected), label);
        assert_agrees(held, expected, label);
      end
    end
  end
  % A real spectrum has no imaginary part to turn Inf into NaN.
  for step = {@(F) F * Inf, @(F) F ./ (0:7)', @(F) real(F .* complex(1, Inf)), @(F) abs(F) * Inf}
    assert_agrees(step{1}(fft(gpuArray(signals{3}))), step{1}(fft(signals{3})), func2str(step{1}));
  end
  assert(iscomplex(ifft(2 * fft(gpuArray([NaN; signals{4}])))));
end

function a_step_that_waited_in_memory_agrees()
  [signals, filters] = inputs();
  infinite = fft(gpuArray(signals{3})) * Inf;
  constant = ifft(fft(gpuArray(signals{2})) .* filters{4});
  copy = constant;
  wait(gpuDevice());
  assert({gather(infinite), gather(constant), gather(copy)}, {Inf(8, 1), ones(8, 1), ones(8, 1)});
end

function a_part_agrees_with_its_whole()
  k = [0:23, 0, -23:-1]';
  derivative = ifft(1i * k .* fft(gpuArray(rand(48, 3))));
  part = gather(real(derivative));
  assert(gather(derivative), part);
end

function a_long_run_of_steps_agrees()
  x = rand(8, 1);
  [spectrum, expected] = deal(fft(gpuArray(x)), fft(x));
  for turn = 1:100
    [spectrum, expected] = deal(spectrum / 2 + 1, expected / 2 + 1);
  end
  assert_agrees(ifft(spectrum), ifft(expected), 'a hundred steps');
end

function transforms_of_reals_come_back_real_in_any_order()
  x = rand(64, 8) - 1;
  for step = {@(x) fft(ifft(x)), @(x) fft(fft(x)), @(x) ifft(ifft(x)), @(x) fft(2 * fft(x) .^ 2)}
    assert_agrees(step{1}(gpuArray(x)), real(step{1}(x)), func2str(step{1}));
  end
  assert_agrees(fft2(ifft2(gpuArray(x))), x, 'in two dimensions');
  assert(gather(angle(ifft(gpuArray(x)))(1, :)), angle(ifft(x))(1, :));
end
