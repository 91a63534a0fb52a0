function previous = gpurng(setting, generator)
  % gpurng(SEED)
  % gpurng(SEED, GENERATOR)
  % gpurng(GENERATOR)
  % gpurng('default')
  % gpurng('shuffle')
  % S = gpurng(...)
  % gpurng(S)
  %
  % Seed, save or restore the stream behind rand, randn and randi on the device.
  % SEED is a whole number from 0. S is the state from before the call.
  %
  % The generator is always Philox, whichever GENERATOR is named. One seed gives
  % the same uniform numbers on every provider. Octave's own stream is separate.
  %
  % See also: parallel.gpu.RandStream, rand, randn, randi.
  if nargout > 0 || nargin == 0
    state = __arrayport__('random-state');
    previous = struct('Type', 'philox', 'Seed', double(state(1)), 'State', state);
  end
  if nargin == 2 && ~ischar(generator)
    error('gpurng: GENERATOR must be a name');
  end
  if nargin > 0
    __arrayport__('set-random-state', state_for(gather(setting)));
  end
end

function state = state_for(setting)
  if isstruct(setting) && isfield(setting, 'State') && numel(setting.State) == 2
    state = setting.State;
  elseif ischar(setting) && ~isempty(regexpi(setting, '^(default$|philox|threefry|combRecursive$|mrg32k3a$)'))
    state = [0; 0];
  elseif strcmpi(setting, 'shuffle')
    state = [floor(time() * 1e6); 0];
  elseif isnumeric(setting) && isscalar(setting) && isreal(setting) && isfinite(setting) ...
         && setting >= 0 && setting == fix(setting)
    state = [uint64(setting); 0];
  else
    error('gpurng: give a whole number from 0, ''default'', ''shuffle'', a generator or a saved state');
  end
end
