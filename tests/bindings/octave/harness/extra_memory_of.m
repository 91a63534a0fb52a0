function [bytes, result] = extra_memory_of(program)
  % The most device memory that PROGRAM takes beyond what is in use, until its result is stored.
  wait(gpuDevice());
  arrayport('reset-stats');
  before = count_of('bytes_in_use');
  result = program();
  wait(gpuDevice());
  bytes = count_of('peak_bytes') - before;
end
