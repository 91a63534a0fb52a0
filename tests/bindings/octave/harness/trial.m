function row = trial(ulps, program, varargin)
  % One case for check_trials. PROGRAM takes D, which places an array, and then
  % the other arguments. ULPS is as for `difference`.
  row = struct('ulps', ulps, 'program', program, 'arguments', {varargin}, 'may_fall_back', false);
end
