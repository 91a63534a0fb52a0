function check_random_functions(count = 150)
  % Seeded functions for arrayfun, whose branches and loops change the classes of their variables.
  % Each must give Octave's result or error, and most must compile.
  folder = tempname();
  rand('state', 1);
  for k = 1:count
    write_file(sprintf('%s/random_%d.m', folder, k), ...
               sprintf('function y = random_%d(a)\nb = 2;\n%sy = %s(%s);\nend\n', k, statements(2), ...
                       pick({'double', 'double', ''}), expression()));
  end
  addpath(folder);
  unwind_protect
    x = [-130 -3.5 -1 0 0.5 2 7 100 300];
    trials = arrayfun(@(k) may_fall_back(trial(4, @(D, name) arrayfun(name, D(x)), sprintf('random_%d', k))), ...
                      1:count, 'UniformOutput', false);
    check_trials(trials);
    assert(mean(cellfun(@compiles, trials)) > 0.5);
  unwind_protect_cleanup
    rmpath(folder);
    confirm_recursive_rmdir(false, 'local');
    rmdir(folder, 's');
  end
end

function yes = compiles(row)
  arrayport('reset-stats');
  try
    row.program(@gpuArray, row.arguments{:});
  end
  yes = count_of('fallbacks') == 0;
end

function text = statements(depth)
  text = '';
  for k = 1:randi(2)
    condition = sprintf('%s %s %d', pick({'a', 'b'}), pick({'<', '>'}), randi(9) - 3);
    switch randi(1 + 4 * (depth > 0))
      case {1, 2}
        text = [text, sprintf('%s = %s;\n', pick({'a', 'b'}), expression())];
      case 3
        text = [text, sprintf('if %s\n%send\n', condition, statements(depth - 1))];
      case 4
        text = [text, sprintf('if %s\n%selse\n%send\n', condition, statements(depth - 1), statements(depth - 1))];
      case 5
        text = [text, sprintf('for k = 1:1 + 2 * (%s)\n%send\n', condition, statements(depth - 1))];
    end
  end
end

function text = expression()
  [u, v] = deal(pick({'a', 'b'}), pick({'a', 'b', '3', '0.25'}));
  text = pick({[u, pick({' + ', ' - ', ' * ', ' > '}), v], [u, ' / 8'], sprintf('max(%s, %s)', u, v), ...
               sprintf('%s(%s)', pick({'double', 'single', 'int16', 'uint8', 'abs'}), u), ...
               sprintf('%s(%s)', pick({'double', 'single', 'int16'}), u), ...
               sprintf('(double(%s) + 1i) * (double(%s) - 1i) - 5', u, u)});
end
