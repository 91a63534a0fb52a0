function test_opencl_panels()
  % The LU and QR of matrices that have several panels, each shared by several groups.
  run_each(@factors_are_lapacks, @nothing_visits_the_host);
end

function factors_are_lapacks()
  randn('state', 1);
  for shape = {[1100, 130], [130, 300]}
    A = randn(shape{1});
    with_zero_columns = A .* ~ismember(1:columns(A), [1, 65, 66]);
    for B = {A, with_zero_columns, triu(A), A * (realmax / 400), A * 1e-300, complex(A, flipud(A))}
      [~, U, order] = lu(gpuArray(B{1}), 'vector');
      [~, expected_U, expected_order] = lu(B{1}, 'vector');
      assert(gather(order), expected_order);
      assert(gather(U), expected_U, 1e-11 * max(abs(expected_U(:))));
      [Q, R] = qr(gpuArray(B{1}), 0);
      [expected_Q, expected_R] = qr(B{1}, 0);
      assert(gather(Q), expected_Q, 1e-11);
      assert(gather(R), expected_R, 1e-11 * max(abs(expected_R(:))));
    end
  end
end

function nothing_visits_the_host()
  A = gpuArray(rand(200));
  wait(gpuDevice());
  arrayport('reset-stats');
  [L, U, order] = lu(A, 'vector');
  [Q, R] = qr(A);
  wait(gpuDevice());
  assert([count_of('bytes_downloaded'), count_of('bytes_uploaded'), count_of('fallbacks')], [0, 0, 0]);
end
