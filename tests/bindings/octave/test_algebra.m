function test_algebra()
  randn('state', 1);
  run_each(@factors_have_small_residuals, @spectra_have_small_residuals, @singular_systems_warn_as_octave_does, ...
           @a_weak_direction_is_found_wherever_it_lies, @complex_matrices_that_end_with_a_page_of_memory_are_safe, ...
           @rank_deficient_systems_get_the_shortest_solution, @matrices_that_are_not_finite_give_octaves_answers, ...
           @determinants_survive_overflow_on_the_way, @badly_scaled_exponentials_are_accurate, ...
           @gram_matrices_are_exactly_hermitian, @transposes_and_slices_are_not_copied, ...
           @a_repeated_solve_takes_no_new_plan_or_workspace, @reset_releases_the_workspace, ...
           @transforms_leave_their_inputs_alone, @symmetric_spectra_have_real_inverses, ...
           @octaves_iterative_solvers_stay_on_the_device, @a_plain_sparse_factor_is_uploaded_once, ...
           @a_sparse_factor_is_not_uploaded_for_a_fallback, @sparse_matrices_describe_and_save_themselves);
end

function assert_small(residual, A)
  % LAPACK's own test, with its threshold.
  ratio = norm(gather(residual), 1) / (max([size(A), 1]) * max(norm(A, 1), realmin(class(A))) * eps(class(A)));
  assert(ratio < 30, 'the test ratio is %g for a %dx%d %s', ratio, rows(A), columns(A), class(A));
end

function assert_orthonormal(Q)
  Q = gather(Q);
  identity = full(eye(columns(Q), class(Q)));
  assert_small(Q' * Q - identity, resize(identity, size(Q)));
end

function list = matrices()
  % Square, tall, wide, ill-conditioned, singular and empty, of each type.
  list = {};
  for make = floating_types()
    random = make{1};
    graded = orth(random(40)) * diag(logspace(0, log10(eps(class(random(1)))) + 1, 40)) * orth(random(40));
    list = [list, {random(1), random(70), random(70, 9), random(9, 70), graded, random(12, 3) * random(3, 12), ...
                   0 * random(4), random(0, 0), random(5, 0), random(0, 5)}];
  end
end

function factors_have_small_residuals()
  warning('off', 'Octave:singular-matrix', 'local');
  warning('off', 'Octave:nearly-singular-matrix', 'local');
  for A = matrices()
    A = A{1};
    G = gpuArray(A);
    for form = {{}, {0}}
      [Q, R] = qr(G, form{1}{:});
      [plain_Q, plain_R] = qr(A, form{1}{:});
      assert(size_equal(Q, plain_Q) && size_equal(R, plain_R) && ~any(any(tril(R, -1))));
      assert_small(gather(Q) * gather(R) - A, A);
      assert_orthonormal(Q);
    end
    if isempty(A)
      continue;
    end
    [L, U, P] = lu(G);
    assert_small(gather(L) * gather(U) - gather(P) * A, A);
    H = A * A' + norm(A) ^ 2 * 100 * eps(class(A)) * eye(rows(A)) + realmin(class(A)) * eye(rows(A));
    R = gather(chol(gpuArray(H)));
    assert_small(R' * R - H, H);
    if issquare(A) && rcond(A) > eps(class(A)) / 2
      b = A * ones(rows(A), 1);
      x = gather(G \ b);
      assert_small((A * x - b) / norm(x, 1), A);
    end
    assert(count_of('fallbacks'), 0);
  end
end

function spectra_have_small_residuals()
  for A = matrices()
    A = A{1};
    for form = {{}, {0}, {'econ'}}
      [U, S, V] = gather(outputs(3, @svd, gpuArray(A), form{1}{:}){:});
      assert(cellfun(@size_equal, {U, S, V}, outputs(3, @svd, A, form{1}{:})) | isempty(A));
      assert_small(U * S * V' - A, A);
      assert_orthonormal(U);
      assert_orthonormal(V);
    end
    [Q, R, P] = gather(outputs(3, @qr, gpuArray(A)){:});
    assert_small(Q * R - A * P, A);
    if ~issquare(A)
      continue;
    end
    for B = {A, A + A'}
      [V, D] = gather(outputs(2, @eig, gpuArray(B{1})){:});
      assert_small(B{1} * V - V * D, B{1});
      assert(all(abs(diag(V' * V) - 1) < 100 * eps(class(A))));
      assert(iscomplex(D) == iscomplex(eig(B{1})) || rank(A) < rows(A));
    end
  end
  A = randn(8);
  [~, D, W] = gather(outputs(3, @eig, gpuArray(A)){:});
  assert_small(W' * A - D * W', A);
  B = A' * A + 9 * eye(8);
  [V, D] = gather(outputs(2, @eig, gpuArray(A + A'), B){:});
  assert_small((A + A') * V - B * V * D, A);
  assert_small(V' * B * V - eye(8), eye(8));
end

function singular_systems_warn_as_octave_does()
  for A = {[1 2; 2 4], [1 2; 0 0], zeros(3), [1 2; 0 1e-20], [1e-20 0; 1 1], hilb(14), single(hilb(8)), hilb(9), ...
           single(hilb(4)), diag(logspace(0, -17, 90))(:, end:-1:1), [1 1i; 1i -1], randn(90)}
    A = A{1};
    for program = {@(A) A \ ones(rows(A), 1), @(A) ones(1, rows(A)) / A, @inv}
      [expected, ~, plain] = warning_of(@() program{1}(A + 0));  % a copy has not been found singular yet
      [actual, ~, result] = warning_of(@() program{1}(gpuArray(A)));
      assert(actual, expected);
      if strcmp(expected, 'Octave:singular-matrix')
        assert(difference(result, plain, -16), '');
      end
    end
  end
  A = [1 2; 0 1e-20];
  assert(nthargout(2, @warning_of, @() gpuArray(A) \ [1; 2]), nthargout(2, @warning_of, @() A \ [1; 2]));
  assert(warning_of(@() outputs(2, @inv, gpuArray(zeros(2)))), '');
end

function a_weak_direction_is_found_wherever_it_lies()
  % Each matrix is about ten times past the bound, and is weak along one axis or in no special direction.
  for type = {'double', 'single'}
    for n = [3, 10, 100]
      for k = 1:n
        sizes = ones(n, 1);
        sizes(k) = eps(type{1}) / 20;
        Q = orth(randn(n));
        for A = {Q .* sizes, Q .* sizes', triu(Q / n, 1) + diag(sizes)}
          assert(~isempty(warning_of(@() gpuArray(cast(A{1}, type{1})) \ ones(n, 1))));
        end
      end
    end
  end
end

function rank_deficient_systems_get_the_shortest_solution()
  A = round(9 * randn(30, 4)) * round(9 * randn(4, 7));
  for B = {A, A', single(A), A * 1i}
    b = randn(rows(B{1}), 2);
    assert(difference(gpuArray(B{1}) \ b, pinv(B{1}) * b, -1000), '');
  end
end

function matrices_that_are_not_finite_give_octaves_answers()
  warning('off', 'Octave:singular-matrix', 'local');
  warning('off', 'Octave:nearly-singular-matrix', 'local');
  for A = {[1 NaN; 2 3], [1 Inf; 2 3], [1 NaN; 0 3], single([1 Inf; 0 3]), [4 1i; 0 NaN]}
    for program = {@(A) A \ [1; 2], @(A) [A; 1 1] \ [1; 2; 3], @inv, @det, @rcond, @pinv, @(A) A * A, @(A) A * [0; 0], @norm}
      assert(difference(program{1}(gpuArray(A{1})), program{1}(A{1}), -16), '');
    end
    assert(error_of(@() svd(gpuArray(A{1}))).message, error_of(@() svd(A{1})).message);
    assert(error_of(@() eig(gpuArray(A{1}))).message, error_of(@() eig(A{1})).message);
  end
end

function determinants_survive_overflow_on_the_way()
  assert_on_device(det(gpuArray(diag([1e200 -1e200 1e-150 1e-150]))), -1e100, 1000);
  assert_on_device(det(gpuArray(diag([1e-200 1e-200 1e150 1e150]))), 1e-100, 1000);
  assert_on_device(det(gpuArray([1 2; 2 4])), 0);
  for s = {1e160, single(1e21)}
    s = s{1};
    for d = {[1/s, 1/s, s, s], [s, 1i * s, 1/s, 1/s], [s, s, 0], [s, s], [s, s, 1i * s], [1/s, 1/s], [0, -1], [s * ones(1, 40), ones(1, 40) / s]}
      U = full(diag(d{1})) + triu(ones(numel(d{1})), 1);
      for A = {U, U', U([2, 1, 3:end], :)}
        assert_on_device(det(gpuArray(A{1})), det(A{1}), 4);
      end
    end
  end
end

function complex_matrices_that_end_with_a_page_of_memory_are_safe()
  % OpenBLAS reads past the last column, where nothing may be mapped.
  A = complex(rand(2048, 64), rand(2048, 64));
  for B = {A, reshape(A, 512, 256), single([A; A])}
    expected = svd(B{1});
    assert(gather(svd(gpuArray(B{1}) + 0)), expected, 100 * eps(expected(1)));
  end
  [G, C] = deal(gpuArray(A) + 1, complex(rand(300, 62), 1));
  wait(gpuDevice());
  for first = 1:3
    assert(gather(C(:, first:end) * G(2000, first + 2:end).'), C(:, first:end) * (A(2000, first + 2:end) + 1).', 1e-12);
  end
end

function badly_scaled_exponentials_are_accurate()
  assert_on_device(expm(gpuArray([1 1e10; 0 -1])), [e, 1e10 * sinh(1); 0, 1 / e], 16);
  assert_on_device(expm(gpuArray(single([0 1e30; 0 0]))), single([1 1e30; 0 1]), 16);
  assert_on_device(expm(gpuArray([0 -100; 100 0])), [cos(100), -sin(100); sin(100), cos(100)], -256);
end

function gram_matrices_are_exactly_hermitian()
  for make = floating_types()
    G = gpuArray(make{1}(67, 37));
    assert(ishermitian(gather(G' * G)) && ishermitian(gather(G * G')) && issymmetric(gather(G.' * G)));
    assert(ishermitian(gather(inv(G' * G))) && isreal(eig(G' * G)));
  end
end

function transposes_and_slices_are_not_copied()
  A = gpuArray(complex(randn(12), randn(12)));
  B = gpuArray(complex(randn(12), randn(12)));
  for program = {@() A' * B, @() A * B.', @() A(2:9, 3:7)' * B(1:8, 2:4), @() A(3, :) * B', @() A * B(2, :)'}
    arrayport('reset-stats');
    product = program{1}();
    wait(gpuDevice());
    assert(count_of('launches'), 1);
  end
end

function a_repeated_solve_takes_no_new_plan_or_workspace()
  A = gpuArray(randn(80));
  work = @() gather(A \ A(:, 1:3), A(:, 1:50) \ A(:, 60), fft2(A));
  [~, ~, ~] = work();
  before = arrayport('stats');
  [~, ~, ~] = work();
  after = arrayport('stats');
  assert(before.workspace_bytes > 0);
  assert([after.plans, after.compiles, after.workspace_bytes], [before.plans, before.compiles, before.workspace_bytes]);
end

function reset_releases_the_workspace()
  [Q, ~] = qr(gpuArray(randn(80)));
  wait(gpuDevice());
  before = arrayport('stats');
  reset(gpuDevice());
  assert(before.workspace_bytes > 0 && count_of('workspace_bytes') == 0);
  assert(count_of('bytes_in_use') <= before.bytes_in_use - before.workspace_bytes);
end

function transforms_leave_their_inputs_alone()
  x = gpuArray(randn(16, 6));
  spectrum = fft2(x);
  before = gather(spectrum);
  assert_on_device(ifft2(spectrum), gather(x), -16);
  assert(gather(spectrum), before);
end

function symmetric_spectra_have_real_inverses()
  for shape = {[2 1], [17 3], [12 10], [31 29], [6 7 11], [2 3 4 5]}
    for x = {gpuArray(randn(shape{1})), gpuArray(single(randn(shape{1})))}
      x = x{1};
      assert(isreal(ifftn(fftn(x))) && isreal(ifft(fft(x, [], 2), [], 2)) && isreal(ifft2(fft2(x) .* fft2(x + 1))));
      assert_on_device(ifftn(fftn(x)), gather(x), -32);
    end
  end
  spectrum = fft(gpuArray(randn(8, 1)));
  spectrum(3) += 1e-9;
  assert(iscomplex(ifft(spectrum)) && isreal(ifft(spectrum, 'symmetric')));
end

function octaves_iterative_solvers_stay_on_the_device()
  A = spdiags(ones(60, 1) * [-1 4 -1], -1:1, 60, 60);
  b = randn(60, 1);
  for solver = {@(A, b) pcg(A, b, 1e-10, 60), @(A, b) bicgstab(A, b, 1e-10, 60), @(A, b) gmres(A, b, 10, 1e-10, 6)}
    arrayport('reset-stats');
    [x, flag] = solver{1}(gpuArray(A), gpuArray(b));
    assert(flag == 0);
    assert(isgpuarray(x) && norm(A * gather(x) - b) < 1e-9 * norm(b));
    assert(count_of('fallbacks') == 0, '%s', evalc('arrayport(''fallbacks'')'));
  end
end

function a_plain_sparse_factor_is_uploaded_once()
  A = sprandn(50, 50, 0.1);
  x = gpuArray(randn(50, 1));
  y = A * x;
  arrayport('reset-stats');
  y = A' * (A * y);
  assert(count_of('uploads'), 0);
  A(1, 1) = 7;
  assert_on_device(A * x, A * gather(x), -4);
end

function a_sparse_factor_is_not_uploaded_for_a_fallback()
  A = sprandn(50, 50, 0.1);
  turned = A';
  S = gpuArray(sprandn(50, 50, 0.1));
  arrayport('reset-stats');
  expected = turned * S;
  uploads = count_of('uploads');
  product = A' * S;
  assert(count_of('uploads'), 2 * uploads);
  assert(gather(product), gather(expected));
end

function sparse_matrices_describe_and_save_themselves()
  plain = sprandn(5, 4, 0.5);
  S = gpuArray(plain);
  description = jsondecode(arrayport('describe', S));
  assert({description.storage, description.layout, class(S), underlyingType(S)}, {'sparse', 'opaque', 'gpuArray', 'double'});
  file = tempname();
  cleanup = onCleanup(@() delete(file));
  for format = {'-text', '-binary', '-v7'}
    save(format{1}, file, 'S');
    assert(load(file).S, plain);
  end
  assert(evalc('disp(S)'), evalc('disp(plain)'));
end
