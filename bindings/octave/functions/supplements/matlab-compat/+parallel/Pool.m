classdef Pool < handle
  % A pool of one worker. See 'help parpool'.

  properties (SetAccess = private)
    Connected = true
    NumWorkers = 1
  end

  properties
    IdleTimeout = Inf
  end

  methods
    function delete(self)
      self.Connected = false;
    end
  end
end
