function counts = replay_tests(folders, names, ulps, kinds = 'test|assert|error|warning|fail')
  % Run the test blocks of these KINDS that are installed under FOLDERS, whole. Each call of one of NAMES in them
  % goes through on_both, which also makes it with gpuArray arguments and compares the outcomes.
  [status, files] = system(['grep -rlE "^%!(test|assert|error)"', sprintf(' "%s"', folders{:}), ' | LC_ALL=C sort']);
  assert(status, 0);
  call = ['(?<![\w.@])(', strjoin(names(:).', '|'), ') ?\((?!\s*\))'];
  scratch = tempname();
  mkdir(scratch);
  before = cd(scratch);
  warning('off', 'all');
  on_both(ulps);
  unwind_protect
    for file = ostrsplit(strtrim(files), "\n")
      blocks = blocks_to_replay(file{1}, call, kinds);
      if ~isempty(blocks)
        write_file('blocks.tst', blocks);
        cellfun(@(draw) draw('state', 1), {@rand, @randn, @rande, @randg, @randp});
        evalc('test(fullfile(scratch, ''blocks.tst''), ''quiet'', stdout);');
        printf('%s', on_both(file{1}));
      end
    end
  unwind_protect_cleanup
    cd(before);
    confirm_recursive_rmdir(false, 'local');
    rmdir(scratch, 's');
  end
  counts = on_both();
  printf('%d passed, %d failed; %d of %d dense ones stayed on the device\n', ...
         counts.calls - counts.failed, counts.failed, counts.stayed, counts.dense);
end

function text = blocks_to_replay(file, call, kinds)
  text = fileread(file);
  text(text > 126) = '?';
  text = [regexp(text, '^%![^\n]*\n', 'match', 'lineanchors'){:}, ''];
  blocks = regexp(text, '^%!\S[^\n]*\n(%!([ \t][^\n]*)?\n)*+', 'match', 'lineanchors');
  has = @(pattern) ~cellfun(@isempty, regexp(blocks, pattern, 'once'));
  % Some blocks reach outside the interpreter, or show a bug that may hang it.
  is_left_out = has(['\<(system|unix|popen2?|fork|exec|kill|input|keyboard|figure|cd|chdir|\w*path|pkg|url\w+|', ...
                     'unlink|delete|[mr][km]dir|setenv|putenv|java\w*|clear|pause|audio\w+|profile|dbstop|exit|quit)\>|^%!\w+[^\n]*<\d+>']);
  is_replayed = has(['^%!(', kinds, ')']) & has(call) & ~is_left_out;
  text = '';
  if any(is_replayed)
    blocks(is_replayed) = regexprep(blocks(is_replayed), call, 'on_both (@$1, ');
    text = [blocks{is_replayed | has('^%!(function|endfunction)') | (has('^%!shared') & ~is_left_out)}];
  end
end
