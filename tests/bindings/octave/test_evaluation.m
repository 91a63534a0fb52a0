function test_evaluation()
  % What is launched, stored and moved. These count; none of them times.
  run_each(@a_chain_stores_only_its_result, @a_reduction_stores_no_argument, @a_loop_repeats_its_kernels, ...
           @a_masked_fill_fuses, @counting_a_mask_stores_only_the_mask, @a_slice_costs_a_slice, @views_and_generators_take_no_memory, ...
           @a_value_has_the_same_bits_in_every_kernel, @leaving_the_reals_is_replayed, ...
           @device_subscripts_are_checked_once, @describe_and_explain_compute_nothing, ...
           @fallbacks_are_counted_and_ranked, @a_seed_gives_one_stream, @draws_have_their_distributions);
end

function a_chain_stores_only_its_result()
  [a, b, c] = deal(gpuArray(rand(2^20, 1)), gpuArray(rand(2^20, 1)), gpuArray(rand(2^20, 1)));
  assert(extra_memory_of(@() a + b .* c), 2^23);
  assert(count_of('launches'), 1);
end

function a_reduction_stores_no_argument()
  [x, y] = deal(gpuArray(rand(2^20, 1)), gpuArray(rand(2^20, 1)));
  assert(extra_memory_of(@() sum((x - y) .^ 2)) < 2^20);
  assert(count_of('launches'), 1);
end

function a_loop_repeats_its_kernels()
  [x, plain] = deal(gpuArray(ones(2^14, 1)), 1);
  for step = 1:3000
    if step == 1000
      early_peak = count_of('peak_bytes');
      arrayport('reset-stats');
    end
    x = x * 0.5 + step;
    plain = plain * 0.5 + step;
  end
  assert([count_of('compiles'), count_of('plans')], [0, 0]);
  assert(count_of('peak_bytes') <= early_peak);
  assert_on_device(x, repmat(plain, 2^14, 1));
end

function a_masked_fill_fuses()
  x = gpuArray(-5:5) * 2;
  x(x < 0) = 0;
  assert_on_device(x + 1, max(-10:2:10, 0) + 1);
  assert(count_of('launches'), 1);
end

function counting_a_mask_stores_only_the_mask()
  x = gpuArray([1; zeros(2^22 - 1, 1)]);
  assert(extra_memory_of(@() x(x > 0)) < 2^23);
end

function a_slice_costs_a_slice()
  A = gpuArray(ones(1000)) + 0;
  wait(gpuDevice());
  arrayport('reset-stats');
  before = count_of('bytes_in_use');
  for k = 2:20
    A(:, k) = A(:, k - 1) + 1;
    A([k, 1000], 1000) = [k; k];
  end
  assert(count_of('peak_bytes') - before < 2^20);
  assert_on_device(A(20, [20, 1000]), [20, 20]);
end

function views_and_generators_take_no_memory()
  A = gpuArray(rand(500));
  assert(extra_memory_of(@() {A.', A(2:end, 1:2:end), reshape(A, 10, []), repmat(A, 3, 3)}), 0);
  assert(extra_memory_of(@() sum(gpuArray(1:2^22) .* rand(1, 2^22, 'gpuArray'))) < 2^20);
end

function a_value_has_the_same_bits_in_every_kernel()
  x = gpuArray([1e9; 200; linspace(-9, 9, 1001).']);
  f = @(x) sin(x) .* exp(-abs(x) / 7) + erf(x);
  assert(nnz(f(x) == max(f(x))), 1);
  assert(gather(f(x(3:2:end))), gather(f(x))(3:2:end));
end

function leaving_the_reals_is_replayed()
  x = [4 -9 16];
  root = sqrt(gpuArray(x));
  later = sum(root * 2 + 1);
  assert_on_device(later, sum(sqrt(x) * 2 + 1));
  assert_on_device(root .* root, x);
end

function device_subscripts_are_checked_once()
  [x, k] = deal(gpuArray(rand(1, 9)), gpuArray([3 1 2]));
  first = x(k);
  launches = count_of('launches');
  second = x(k);
  assert([launches, count_of('launches'), count_of('downloads')], [1, 1, 0]);
end

function describe_and_explain_compute_nothing()
  x = gpuArray(single(magic(3)));
  assert(jsondecode(arrayport('describe', x.')).layout, 'strided');
  y = sum(sin(x) + 1i);
  assert(jsondecode(arrayport('describe', y)), ...
         struct('element_type', 'complex_f32', 'storage', 'dense_complex_interleaved', ...
                'layout', 'column_major_contiguous', 'shape', [1; 3], 'residency', 'unknown'));
  assert(regexp(arrayport('explain', y), '^reduce over 3 for each of 3\n.* sin .*fold_sum'));
  assert(count_of('launches'), 0);
end

function fallbacks_are_counted_and_ranked()
  assert(isgpuarray(psi(gpuArray(1:3))));
  psi(gpuArray(1:3));
  gcd(gpuArray(1:100), 6);
  list = arrayport('fallbacks');
  assert({list.operation; list.count; list.bytes}, {'gcd', 'psi'; 1, 2; 800, 48});
  assert(count_of('fallbacks'), 3);
end

function a_seed_gives_one_stream()
  % Philox4x32-10 of a zero key and counter, from the known answers of Random123.
  gpurng(0);
  words = hex2dec({'6627e8d5', 'e169c58d', 'bc57ac4c', '9b00dbd8'}).';
  assert_on_device(rand(1, 4, 'single', 'gpuArray'), single((floor(words / 2^9) + 0.5) / 2^23));
  saved = gpurng();
  first = randn(5, 'gpuArray');
  second = randn(5, 'gpuArray');
  assert(~any(gather(second(:) == first(:))));
  gpurng(saved);
  assert_on_device(randn(5, 'gpuArray'), gather(first));
end

function draws_have_their_distributions()
  gpurng(7);
  n = 1e5;
  z = gather(randn(n, 1, 'gpuArray'));
  assert([mean(z), var(z), mean(abs(z) < 1)], [0, 1, erf(sqrt(0.5))], 0.02);
  assert(histc(gather(randi([-1, 2], n, 1, 'gpuArray')), -1:2) / n, repmat(0.25, 4, 1), 0.01);
  order = gpuArray.randperm(500);
  assert(~issorted(order));
  assert_on_device(sort(order), 1:500);
  assert(size(randperm(gpuArray(9), 4)), [1, 4]);
end
