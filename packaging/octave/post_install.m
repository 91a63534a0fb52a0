function post_install(~)
  % Says which optional parts the build left out, and why.
  lines = strsplit(fileread(fullfile('src', 'configure.log')), "\n");
  cellfun(@disp, lines(strncmp(lines, 'arrayport:', 10)));
end
