function failure = error_of(program)
  % The error that a function handle must raise.
  try
    program();
  catch failure
    return;
  end
  error('%s raised no error', func2str(program));
end
