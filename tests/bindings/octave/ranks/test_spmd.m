function test_spmd(ranks)
  % On each of RANKS ranks, or as one without mpirun.
  assert(spmdSize(), ranks);
  run_each(@sums_reach_every_rank_or_one, @concatenations_keep_the_order_of_ranks, @any_value_can_be_broadcast, ...
           @a_ring_passes_values_on, @mismatches_raise_one_error_everywhere, @bytes_moved_follow_the_formulas, ...
           @examples_equal_their_one_rank_results, @ranks_take_devices_in_turn);
end

function assert_same(actual, expected, D)
  assert(isgpuarray(actual), isgpuarray(D(1)));
  assert(difference(actual, expected, 0), '');
end

function sums_reach_every_rank_or_one()
  [me, n] = deal(spmdIndex(), spmdSize());
  for D = {@(x) x, @gpuArray}
    for x = {[1 2; 3 4], single(2), [1i 2], int8([100 -3]), 1:3, zeros(0, 3), sparse([0 2])}
      assert_same(spmdPlus(D{1}(x{1} * me)), sum_over(n, @(rank) x{1} * rank), D{1});
    end
    assert(gather(spmdPlus(D{1}(true))) == n);
    assert_same(spmdPlus(D{1}(sqrt(3 - me))), sum_over(n, @(rank) sqrt(3 - rank)), D{1});
    assert(gather(spmdPlus(D{1}(me), n)), ifelse(me == n, sum(1:n), []));
    assert(gather(spmdPlus(D{1}(uint8(me)), 1)), ifelse(me == 1, uint8(sum(1:n)), []));
  end
end

function total = sum_over(n, term)
  total = term(1);
  for rank = 2:n
    total += term(rank);
  end
end

function concatenations_keep_the_order_of_ranks()
  [me, n] = deal(spmdIndex(), spmdSize());
  for D = {@(x) x, @gpuArray}
    assert_same(spmdCat(D{1}(repmat(me, 2, me))), repmat(repelem(1:n, 1:n), 2, 1), D{1});
    assert_same(spmdCat(D{1}(int16([me 0])), 3), int16(reshape([1:n; zeros(1, n)], 1, 2, n)), D{1});
    assert(gather(spmdCat(D{1}(ifelse(me == 2, [], me)), 1, n)), ifelse(me == n, setdiff(1:n, 2).', []));
  end
  assert(spmdCat({me}), num2cell(1:n));
  assert(spmdCat(char(96 + me)), char(96 + (1:n)));
end

function any_value_can_be_broadcast()
  source = spmdSize();
  for value = {magic(3), 'text', struct('a', {1, {2i}}), sparse(3, 2), eye(2), true, [], gpuArray(single(1:4)), gpuArray(speye(2))}
    if spmdIndex() == source
      received = spmdBroadcast(source, value{1});
    else
      received = spmdBroadcast(source);
    end
    assert(class(received), class(value{1}));
    assert(isequal(gather(received), gather(value{1})) && issparse(received) == issparse(value{1}));
  end
  spmdBarrier();
end

function a_ring_passes_values_on()
  [me, n] = deal(spmdIndex(), spmdSize());
  [next, previous] = deal(mod(me, n) + 1, mod(me - 2, n) + 1);
  for D = {@(x) x, @gpuArray}
    assert_same(spmdSendReceive(next, previous, D{1}(me * ones(me, 1e5)), 7), previous * ones(previous, 1e5), D{1});
  end
  received = spmdSendReceive(ifelse(me < n, next, []), ifelse(me > 1, previous, []), {me});
  assert(received, ifelse(me > 1, {previous}, []));
end

function mismatches_raise_one_error_everywhere()
  me = spmdIndex();
  cases = {@() spmdPlus(1, 9), sprintf('spmdPlus: on rank 1, the destination must be a whole number from 1 to %d, not 9', spmdSize())
           @() spmdPlus({}), 'spmdPlus: on rank 1, a cell cannot be summed'};
  if spmdSize() > 2
    cases = [cases; {
      @() spmdPlus(ones(1, 2 + (me == 3))), 'spmdPlus: rank 1 has a 1x2 double, but rank 3 has a 1x3 double'
      @() spmdPlus(gpuArray(ifelse(me == 2, single(1), 1))), 'spmdPlus: rank 1 has a 1x1 double, but rank 2 has a 1x1 single'
      @() spmdCat(ones(me, 1)), 'spmdCat: rank 1 has a 1x1 double, but rank 2 has a 2x1 double'
      @() spmdBroadcast(min(me, 2), 1), 'spmdBroadcast: ranks 1 and 2 name different ranks or dimensions'
      @() feval(ifelse(me == 3, @spmdCat, @spmdPlus), 1), 'spmd: rank 1 called spmdPlus, but rank 3 called spmdCat'
      @() spmdPlus(ifelse(me == 2, {}, 1)), 'spmdPlus: on rank 2, a cell cannot be summed'}];
  end
  for k = 1:rows(cases)
    assert(error_of(cases{k, 1}).message, cases{k, 2});
  end
  assert(spmdPlus(1), spmdSize());
end

function bytes_moved_follow_the_formulas()
  [me, n] = deal(spmdIndex(), spmdSize());
  is_staged = n > 1 && isempty(getenv('MPI_TAKES_CUDA_MEMORY'));
  % Each has what it downloads and uploads, in arrays.
  for row = {@spmdPlus, [1, 1]; @spmdCat, [1, n - 1]; @(x) spmdBroadcast(1, x), [me == 1, me ~= 1]
             @(x) spmdSendReceive(mod(me, n) + 1, mod(me - 2, n) + 1, x), [1, 1]}.'
    x = rand(100, 1, 'gpuArray');
    wait(gpuDevice());
    arrayport('reset-stats');
    y = row{1}(x);
    wait(gpuDevice());
    assert([count_of('bytes_downloaded'), count_of('bytes_uploaded')], 800 * row{2} * is_staged);
  end
end

function examples_equal_their_one_rank_results()
  % The run as one rank comes first, and leaves what plain arrays give.
  run_examples = @(place) {halo_stencil(place, 31, 12), parallel_training(place, 203, 5)};
  if spmdSize() == 1
    expected = run_examples(@(x) x);
    save('-binary', 'one_rank_results', 'expected');
  end
  assert(difference(run_examples(@gpuArray), load('one_rank_results').expected, -64), '');
  assert(count_of('fallbacks'), 0);
end

function ranks_take_devices_in_turn()
  count = max(str2double(getenv('DEVICE_COUNT')), 1);
  assert(regexprep(arrayport('device-stats')(1).device, '.*:', ''), num2str(mod(spmdIndex() - 1, count)));
end
