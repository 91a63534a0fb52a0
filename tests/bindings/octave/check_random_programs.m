function check_random_programs(count = 50, skipped = 0)
  % Seeded programs of views, assignments, casts and reductions. Their values
  % stay small and whole, so every result is exact in any order. Every other program has
  % arrays past 2^14 elements, where threads, tiles and lazy concatenation begin, and one in ten past 2^17.
  warning('off', 'all');
  trials = cell(1, count);
  for seed = skipped + (1:count)
    scale = [1, 25, 70](1 + (mod(seed, 2) == 0) + (mod(seed, 10) == 0));
    trials{seed - skipped} = trial(1, @(D, scale, text) run(D, scale, text), scale, program_text(seed, scale));
  end
  check_trials(trials);
end

function v = run(D, scale, text)
  tiled = @(x) repmat(x, scale, scale) + mod(1:scale * columns(x), 3);
  v = {D(tiled(ordinary('double', [6 5]) * 4)), D(tiled(ordinary('int16', [5 6]))), D(tiled(ordinary('single', [4 3 2]) * 4))};
  eval(text);
end

function text = program_text(seed, scale)
  % Each statement is tried on plain arrays, and kept if it runs.
  rand('state', seed);
  v = run(@(x) x, scale, '');
  text = '';
  for kept = 1:16
    do
      line = random_statement(v);
      [is_good, after] = try_statement(v, line, 400 * scale ^ 2);
    until is_good
    v = after;
    text = [text, line, ' '];
  end
end

function [is_good, v] = try_statement(v, line, most)
  try
    eval(line);
    is_good = all(cellfun(@(x) numel(x) >= 1 && numel(x) <= most && all(abs(double(x(:))) < 1e4), v));
  catch
    is_good = false;
  end
end

function line = random_statement(v)
  [a, b, target] = deal(randi(numel(v)), randi(numel(v)), randi(min(numel(v) + 1, 5)));
  [x, y] = deal(sprintf('v{%d}', a), sprintf('v{%d}', b));
  part = @() subscripts_for(v{a});
  if rand() < 0.35
    line = pick({[x, part(), ' = ', x, part(), ';'], [x, part(), ' = ', y, subscripts_for(v{b}), ';'], ...
                 sprintf('%s%s = %d;', x, part(), randi(9)), sprintf('%s(%s > 3) = -2;', x, x), ...
                 [x, part(), ' += 1;'], [x, ' += ', x, '.'';'], 'wait(gpuDevice());', ['gather(', x, ');']});
    return;
  end
  dimension = randi(3);
  value = pick({x, [x, part()], [x, part()], [x, '.'''], sprintf('permute(%s, %s)', x, mat2str(randperm(3))), ...
                sprintf('reshape(%s, %d, [])', x, randi(4)), sprintf('repmat(%s, %d, %d)', x, randi(2), randi(2)), ...
                broadcast(v{a}, v{b}, {[x, pick({' + ', ' - ', ' .* ', ' < '}), y], sprintf('max(%s, %s)', x, y)}), ...
                [really_real(x), pick({' < 1', '', ' - 2 > 0'})], sprintf('min(%s, 2)', really_real(x)), sprintf('mod(%s, 7)', x), ...
                sprintf('%s(%s)', pick({'single', 'double', 'int16', 'uint8', 'logical'}), x), ...
                sprintf('%s(%s, %d)', pick({'sum', 'cumsum', 'sort', 'flip', 'any'}), x, dimension), ...
                sprintf('min(%s, [], %d)', x, dimension), sprintf('cat(%d, %s, %s)', dimension, x, y), ...
                sprintf('%s(%s > 0)', x, x), sprintf('round(real(sqrt(double(%s) .* abs(double(%s)))))', x, x)});
  line = sprintf('v{%d} = %s;', target, value);
end

function text = broadcast(x, y, choices)
  % A long row against a long column would fill the memory before it could be turned down.
  text = ifelse(prod(max(size(x, 1:3), size(y, 1:3))) < 1e7, pick(choices), '[]');
end

function text = really_real(x)
  % Complex on the way, with imaginary parts that cancel.
  z = sprintf('(double(%s) + 1i)', x);
  text = pick({sprintf('(%s .* conj(%s) - 9)', z, z), sprintf('(%s - 1i)', z), sprintf('((%s - 1i) * 1i * 1i)', z)});
end

function text = subscripts_for(x)
  extents = pick({size(x), size(x), numel(x), [rows(x), numel(x) / rows(x)]});
  parts = arrayfun(@(n) pick({':', ':', 'end', num2str(randi(n)), '2:end', '1:end-1', 'end:-1:1', '1:2:end', ...
                              ['D(', mat2str(randi(n, 1, 2)), ')']}), extents, 'UniformOutput', false);
  % Octave 7 nearly always refuses to assign to an empty part through three subscripts, but not on
  % every run, so it is no oracle for that.
  is_empty = extents == 1 & ismember(parts, {'2:end', '1:end-1'});
  parts(is_empty & numel(extents) > 2) = {':'};
  text = strrep(['(', strjoin(parts, ', '), ')'], 'D(', pick({'(', 'D('}));
end
