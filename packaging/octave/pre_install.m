function pre_install(~)
  % pkg shows nothing while it builds.
  disp('arrayport: compiling, which takes some minutes');
end
