function serve_workload(group, name, folder, role)
  % The Octave worker, whose protocol is described in worker.py. ROLE is 'device', 'plain', or
  % 'source' for the plain one that also writes the peers' inputs to FOLDER.
  sighup_dumps_octave_core(false);
  sigterm_dumps_octave_core(false);
  fftw('threads', nproc());
  on_device = strcmp(role, 'device');
  if ~on_device
    define_one_rank();
  end
  resident = regexp(fileread('/proc/self/status'), 'VmRSS:\s*(\d+)', 'tokens'){1};

  w = workload_named(group, name, merge(on_device, 'gpuArray', 'deal'));
  if strcmp(role, 'source')
    write_inputs(folder, w.peer_inputs);
  end
  w = rmfield(w, 'peer_inputs');
  if on_device
    w.inputs = cellfun(@gpuArray, w.inputs, 'UniformOutput', false);
    wait(gpuDevice());
  end
  reply('"bare_bytes": %d, "tolerance": %g', 1024 * str2double(resident), w.tolerance);

  % fgetl would wait for the character after the line.
  while ~isempty(command = fread(stdin, 1, '*char'))
    if command == 'a'
      if on_device
        result = gather(result);
      end
      write_npy(fullfile(folder, sprintf('answer-%d.npy', getpid())), result);
      reply('');
      continue;
    end
    clear result;
    calls = merge(command == 'f', 1, w.calls);
    if on_device
      [result, seconds] = time_on_device(w, calls);
      reply('"seconds": %g, "compiles": %d', seconds / calls, arrayport('stats').compiles);
    else
      [result, seconds] = time_plain(w, calls);
      reply('"seconds": %g', seconds / calls);
    end
  end
end

function w = workload_named(group, name, place)
  rand('state', 1);
  randn('state', 1);
  switch group
    case 'examples'
      w = example_workload(name, str2func(place));
    case 'sweep'
      w = sweep_workload(str2double(strrep(name, 'sweep_', '')));
    otherwise
      w = feval(name);
  end
  for [value, field] = struct('calls', 1, 'gathered', false, 'peer_inputs', {w.inputs})
    if ~isfield(w, field)
      w.(field) = value;
    end
  end
end

function [result, seconds] = time_plain(w, calls)
  [program, inputs] = deal(w.run, w.inputs);
  timer = tic();
  for call = 1:calls
    result = [];
    result = program(inputs{:});
  end
  seconds = toc(timer);
end

function [result, seconds] = time_on_device(w, calls)
  [program, inputs, gathered, device] = deal(w.run, w.inputs, w.gathered, gpuDevice());
  timer = tic();
  for call = 1:calls
    result = [];  % or the next call would be given this result, and compute nothing
    result = program(inputs{:});
    if gathered
      answer = gather(result);
    else
      wait(device);
    end
  end
  seconds = toc(timer);
  assert_stored('the workload', result);
end

function write_inputs(folder, inputs)
  for k = 1:numel(inputs)
    if issparse(inputs{k})
      % The size, and then a row, a column and a value for each element.
      [row, column, value] = find(inputs{k});
      write_npy(fullfile(folder, sprintf('input-%d.sparse.npy', k)), [size(inputs{k}), 0; row, column, value]);
    else
      write_npy(fullfile(folder, sprintf('input-%d.npy', k)), inputs{k});
    end
  end
end

function reply(template, varargin)
  printf(['{', template, '}\n'], varargin{:});
  fflush(stdout);
end
