function replay_octave_tests(varargin)
  % Octave's own tests, with gpuArray arguments for each function that runs on the device. An argument
  % chooses the kinds of block, such as 'test|assert'. Those that expect an error take most of the time.
  names = fieldnames(__arrayport__('functions'));
  names = names(~strncmp(names, 'rand', 4) & ~ismember(names, {'class', 'isobject'}));  % see exceptions.m
  folders = {__octave_config_info__('octtestsdir'), __octave_config_info__('fcnfiledir')};
  counts = replay_tests(folders, names, -64, varargin{:});
  assert(counts.failed == 0 && counts.calls > 5000 / share() && counts.stayed >= 0.9 * counts.dense);
end
