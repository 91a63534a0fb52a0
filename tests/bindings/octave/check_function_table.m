function check_function_table()
  file = fullfile(fileparts(mfilename('fullpath')), '..', '..', '..', 'docs', 'functions.md');
  assert(strcmp(fileread(file), function_table()), 'docs/functions.md is out of date: run scripts/function-table');
end
