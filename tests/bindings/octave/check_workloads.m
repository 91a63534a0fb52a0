function check_workloads()
  % The benchmark's own checks of the answers. Its times are not judged here.
  folder = fullfile(fileparts(which('compare_workloads')), 'workloads');
  compare_workloads(fullfile(folder, 'fusion'), 1);
  compare_workloads(fullfile(folder, 'library'), 1);
end
