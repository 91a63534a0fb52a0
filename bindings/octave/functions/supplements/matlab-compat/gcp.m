function pool = gcp(option = '')
  % POOL = gcp()
  % POOL = gcp('nocreate')
  %
  % The pool of one worker. If there is none, it is started, or with 'nocreate'
  % POOL is empty.
  %
  % See also: parpool.
  persistent current = [];
  mlock();
  if ~isempty(option)
    __matlab__.one_of('gcp', 'option', option, 'nocreate');
  end
  if isobject(current) && ~current.Connected
    current = [];
  end
  if ~isobject(current) && isempty(option)
    current = parallel.Pool();
  end
  pool = current;
end
