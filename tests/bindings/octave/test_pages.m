function test_pages()
  randn('state', 1);
  run_each(@products_equal_a_loop, @divisions_equal_a_loop, @a_singular_page_is_named_and_spoils_no_other, ...
           @decompositions_rebuild_each_page, @pagefun_takes_any_function, @tensorprod_contracts_any_axes, ...
           @plain_arrays_give_plain_results, @bad_arguments_are_named);
end

function Z = looped(f, X, Y)
  pages = max(size(X, 3:4), size(Y, 3:4));
  for i = 1:pages(1)
    for j = 1:pages(2)
      Z(:, :, i, j) = f(X(:, :, min(i, end), min(j, end)), Y(:, :, min(i, end), min(j, end)));
    end
  end
end

function products_equal_a_loop()
  for make = floating_types()
    for shapes = {{[3 4 19], [4 2 19]}, {[9 7 3], [7 8 3]}, {[3 4], [4 2 5 2]}, {[3 4 5], [4 2]}, {[3 4 5], [4 2 1 3]}, ...
                  {[1 4 5], [4 1 5]}, {[3 1 5], [1 4 5]}, {[1 1 5], [3 4 5]}, {[3 0 2], [0 4 2]}}
      [X, Y] = deal(make{1}(shapes{1}{1}), make{1}(shapes{1}{2}));
      expected = looped(@mtimes, X, Y);
      assert_on_device(pagemtimes(gpuArray(X), Y), expected, -16);
      assert_on_device(pagemtimes(pagectranspose(X), 'ctranspose', gpuArray(pagetranspose(Y)), 'transpose'), expected, -16);
    end
    X = make{1}(3, 4, 9);
    G = gpuArray(X);
    assert_on_device(pagemtimes(G, 'ctranspose', G, 'none'), looped(@(a, b) a' * b, X, X), -16);
  end
end

function divisions_equal_a_loop()
  for make = floating_types()
    for shapes = {{[5 5 19], [5 2 19]}, {[40 40 3], [40 1 3]}, {[5 5], [5 2 3 2]}, {[5 5 3], [5 2 1 2]}, ...
                  {[9 4 3], [9 2 3]}, {[9 2 3], [9 4 3]}, {[4 9 3], [4 2]}, {[1 1 4], [1 3 4]}}
      A = make{1}(shapes{1}{1});
      A = flip(A + 20 * full(eye(rows(A), columns(A))), 1);  % so that it needs pivoting
      B = make{1}(shapes{1}{2});
      expected = looped(@mldivide, A, B);
      assert_on_device(pagemldivide(gpuArray(A), B), expected, -64);
      assert_on_device(pagemldivide(gpuArray(pagetranspose(A)), 'transpose', B), expected, -64);
      assert_on_device(pagemrdivide(gpuArray(pagectranspose(B)), A, 'ctranspose'), pagectranspose(expected), -64);
      if rows(A) == columns(A)
        [Y, conditions] = pageinv(gpuArray(A));
        assert_on_device(Y, looped(@(a, ~) inv(a), A, A), -64);
        assert_on_device(conditions, looped(@(a, ~) 1 / cond(a, 1), A, A), 64);
      end
    end
  end
end

function a_singular_page_is_named_and_spoils_no_other()
  for n = [3, 40]
    A = randn(n, n, 20) + 20 * full(eye(n));
    b = randn(n, 1, 20);
    expected = looped(@mldivide, A, b);
    A(:, 2, [18 20]) = 0;
    A(1, 1, 5) = NaN;
    [identifier, message, x] = warning_of(@() pagemldivide(gpuArray(A), b));
    assert(identifier, 'Octave:singular-matrix');
    assert(~isempty(strfind(message, 'getrf: batch[17] info=2')), message);
    good = setdiff(1:20, [5 18 20]);
    assert_on_device(x(:, :, good), expected(:, :, good), -64);
    [identifier, ~, results] = warning_of(@() outputs(2, @pageinv, gpuArray(A)));
    assert(isempty(identifier) && results{2}(18) == 0);
  end
end

function decompositions_rebuild_each_page()
  for make = floating_types()
    for shape = {[5 3 4], [3 5 2 2]}
      X = make{1}(shape{1});
      assert(difference(pagesvd(gpuArray(X)), looped(@(a, ~) svd(a), X, X), -32), '');
      for form = {{}, {'econ'}}
        [U, S, V] = pagesvd(gpuArray(X), form{1}{:});
        assert(difference(pagemtimes(pagemtimes(U, S), 'none', V, 'ctranspose'), X, -64), '');
      end
    end
  end
  assert(gather(pagesvd(gpuArray(cat(3, [NaN 1; 1 1], [2 0; 0 1])))), cat(3, [NaN; NaN], [2; 1]));
end

function pagefun_takes_any_function()
  [X, Y] = deal(randn(4, 4, 6) + 9 * full(eye(4)), randn(4, 4, 1, 2));
  for f = {@mtimes, @mldivide, @plus, @hypot, @(a, b) [trace(a), det(b)]}
    assert_on_device(pagefun(f{1}, gpuArray(X), Y), looped(f{1}, X, Y), -64);
  end
  [low, where] = pagefun(@min, gpuArray(X));
  assert_on_device(low, min(X));
  assert_on_device(where, nthargout(2, @min, X));
  G = gpuArray(X);
  arrayport('reset-stats');
  Z = pagefun(@mtimes, G, G);
  wait(gpuDevice());
  assert(count_of('launches'), 1);
end

function tensorprod_contracts_any_axes()
  [A, B] = deal(randn(3, 4, 5), complex(randn(5, 2, 3), 1));
  G = gpuArray(A);
  assert_on_device(tensorprod(G, B, [3 1], [1 3]), reshape(permute(A, [2 3 1]), 4, []) * reshape(permute(B, [1 3 2]), [], 2), -16);
  assert_on_device(tensorprod(G, B, 3, 1), reshape(reshape(A, [], 5) * B(:, :), 3, 4, 2, 3), -16);
  assert_on_device(tensorprod(G, A, 1), reshape(A(:, :).' * A(:, :), 4, 5, 4, 5), -16);
  assert_on_device(tensorprod(G, B), A .* reshape(B, [1 1 1 size(B)]), -4);
  assert_on_device(tensorprod(G, A, 'all'), sumsq(A(:)), 16);
  assert(size(tensorprod(G, B, 3, 1, 'NumDimensionsA', 4)), [3 4 1 2 3]);
  assert(size(tensorprod(G(:, 1), B(:, 1))), [3 1 5]);
  assert(size(tensorprod(G, B, [], [])), [3 4 5 5 2 3]);
end

function plain_arrays_give_plain_results()
  X = randn(3, 3, 4);
  for result = [{pagemtimes(X, X), pagemldivide(X, X), pagemrdivide(X, X), pageinv(X), pagetranspose(X), ...
                 pagectranspose(X), pagefun(@inv, X), pagefun(@det, X), tensorprod(X, X)}, outputs(3, @pagesvd, X)]
    assert(class(result{1}), 'double');
  end
  assert(pagemtimes(X, X), looped(@mtimes, X, X), 1e-14);
end

function bad_arguments_are_named()
  X = gpuArray(ones(2, 3, 4));
  cases = {
    @() pagemtimes(X, X), 'pagemtimes: nonconformant arguments (op1 is 2x3x4, op2 is 2x3x4)'
    @() pagemtimes(X, ones(3, 2, 5)), 'pagemtimes: nonconformant arguments (op1 is 2x3x4, op2 is 3x2x5)'
    @() pagemtimes(X, 'sideways', X, 'none'), 'pagemtimes: expected ''none'', ''transpose'' or ''ctranspose'', not ''sideways'''
    @() pagemtimes({}, 1), 'pagemtimes: the first argument must be numeric or logical, not cell'
    @() pageinv(X), 'pageinv: the pages of a 2x3x4 array are not square'
    @() pagemldivide(int8(X), X), 'pagemldivide: not defined for i8 values'
    @() pagefun(@plus, X, ones(1, 1, 3)), 'pagefun: the pages of input 2 ([1 1 3]) do not fit those before it'};
  if compare_versions(version(), '9', '<')  % which has a tensorprod of its own
    cases = [cases; {
      @() tensorprod(X, X, 1, 2), 'tensorprod: dimension 1 of A (2x3x4) does not match dimension 2 of B (2x3x4)'
      @() tensorprod(X, X, [1 1], [1 1]), 'tensorprod: dimension 1 is named twice'}];
  end
  for k = 1:rows(cases)
    assert(error_of(cases{k, 1}).message, cases{k, 2});
  end
end
