function pool = parpool(varargin)
  % POOL = parpool(...)
  %
  % Start a pool of one worker, which is this interpreter, whatever size is asked
  % for. Octave runs parfor as a plain loop. delete(POOL) ends it.
  %
  % See also: gcp.
  pool = gcp();
end
