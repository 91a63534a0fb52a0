function turn_on_matlab_compat()
  % See 'help arrayport'.
  binding = fileparts(fileparts(mfilename('fullpath')));
  warning('off', 'Octave:shadowed-function', 'local');
  __arrayport__('matlab-compat');

  before = strsplit(path(), pathsep());
  for package = pkg('list')
    if any(strcmp(package{1}.name, {'image', 'signal', 'statistics'})) && ~package{1}.loaded
      pkg('load', package{1}.name);
    end
  end
  % At the end of the path, the packages hide no function of Octave's or of the user's.
  loaded = setdiff(strsplit(path(), pathsep()), before, 'stable');
  supplements = fullfile(binding, 'supplements');
  addpath(loaded{:}, supplements, fullfile(supplements, 'matlab-compat'), '-end');
  % These hide Octave's own functions. Anywhere but under private, `pkg install` would warn of that.
  addpath(fullfile(binding, 'private', 'matlab-compat'));
end
