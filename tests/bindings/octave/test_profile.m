function test_profile()
  run_each(@time_goes_to_the_line_that_recorded_the_work, @waits_transfers_and_fallbacks_have_their_lines, ...
           @nothing_is_recorded_while_it_is_off, @a_timeline_keeps_file_names_as_text, @bad_input_is_named);
end

function lines = profile_of(folder_name, varargin)
  % Runs these lines as a script in a new folder of that name.
  folder = fullfile(tempname(), folder_name);
  mkdir(folder);
  script = fullfile(folder, 'profiled.m');
  write_file(script, sprintf('%s\n', varargin{:}));
  arrayport('profile', 'on');
  unwind_protect
    source(script);
  unwind_protect_cleanup
    arrayport('profile', 'off');
    confirm_recursive_rmdir(false, 'local');
    rmdir(fileparts(folder), 's');
  end_unwind_protect
  lines = arrayport('profile');
  assert(all(strcmp({lines.file}, script) | endsWith({lines.file}, 'test_profile.m')));
  lines = lines(strcmp({lines.file}, script));
end

function time_goes_to_the_line_that_recorded_the_work()
  lines = profile_of('plain', 'x = rand(300, 1, ''gpuArray'');', 'y = erf(sin(exp(cos(x))));', 'z = y + 1;', ...
                     'w = sort(z);', 'clear x y z; wait(gpuDevice());');
  row = @(number) lines([lines.line] == number);
  % One kernel has the first three lines, and its time is shared by their arithmetic.
  assert([row(1).kernels, row(2).kernels, row(3).kernels, row(4).kernels >= 1], [0, 1, 0, 1]);
  assert(row(2).seconds > row(1).seconds && row(1).seconds > row(3).seconds && row(3).seconds > 0);
  assert(issorted(-[lines.seconds]));
  assert(regexp(evalc('arrayport(''profile'')'), '^ +ms +share +kernels.*profiled.m:2'));
end

function waits_transfers_and_fallbacks_have_their_lines()
  lines = profile_of('plain', 'x = gpuArray(rand(300, 1));', 'y = x + 1;', 'h = gather(y);', 'p = psi(y);');
  [~, order] = sort([lines.line]);
  assert([lines(order).line; lines(order).uploads; lines(order).waits; lines(order).fallbacks], ...
         [1, 2, 3, 4; 1, 0, 0, 1; 0, 0, 1, 0; 0, 0, 0, 1]);
  assert(lines(order(3)).bytes_downloaded, 2400);
  assert(count_of('kernels'), 1);
end

function nothing_is_recorded_while_it_is_off()
  profile_of('plain', 'x = gather(gpuArray(1:9) + 1);');
  before = arrayport('profile');
  gather(sin(gpuArray(rand(9))));
  assert(arrayport('profile'), before);
  arrayport('profile', 'on');
  arrayport('profile', 'off');
  assert(size(arrayport('profile')), [0, 1]);
end

function a_timeline_keeps_file_names_as_text()
  awkward = ['"a\b" <script> ', char([195, 169, 9])];
  profile_of(awkward, 'x = gather(sin(gpuArray(1:9)));');
  file = tempname();
  arrayport('profile', 'save', file);
  events = jsondecode(fileread(file)).traceEvents;
  delete(file);
  kernel = events{cellfun(@(event) any(strfind(event.name, 'sin')), events)};
  assert(kernel.ph == 'X' && kernel.dur > 0 && kernel.args.line == 1 && any(strfind(kernel.args.file, awkward)));
end

function bad_input_is_named()
  assert(regexp(error_of(@() arrayport('profile', 'start')).message, '''on'', ''off''.* not start'));
  assert(regexp(error_of(@() arrayport('profile', 'save', '/no/such/folder/t.json')).message, 'cannot write .*/no/such/folder'));
  assert(regexp(error_of(@() arrayport('profile', 'save', 3)).message, 'FILE must be a name, not double'));
end
