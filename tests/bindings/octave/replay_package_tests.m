function replay_package_tests(name, varargin)
  % An installed package's own tests, with gpuArray arguments for each of its functions. A second
  % argument chooses the kinds of block, such as 'assert'.
  warning('off', 'Octave:shadowed-function');
  pkg('load', name);
  package = pkg('list', name){1};
  folders = {package.dir, package.archprefix};
  [~, files] = system(['find', sprintf(' "%s"', folders{:}), ' ! -path "*/private/*" -regex ".*\.\(m\|oct\)" -printf "%f\n"']);
  names = regexprep(ostrsplit(strtrim(files), "\n"), '\.\w+$', '');
  autoloads = autoload();
  names = [names, {autoloads(strncmp({autoloads.file}, package.archprefix, numel(package.archprefix))).function}];
  % Packages iterate and subtract, so rounding grows. This leaves three fifths of a single's digits.
  counts = replay_tests(folders, names, -2^10, varargin{:});
  assert(counts.failed == 0 && counts.calls > 100 / share());
end
