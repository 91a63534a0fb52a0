function report_solver(name, flag, iterations, residual)
  % What an iterative solver prints when its FLAG is not asked for.
  printf('%s %s at iteration %d, with a relative residual of %.2g.\n', ...
         name, ifelse(flag == 0, 'converged', 'stopped without converging'), iterations, residual);
end
