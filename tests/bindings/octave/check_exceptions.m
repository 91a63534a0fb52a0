function check_exceptions()
  for row = exceptions().'
    problem = difference(eval(row{2}), eval(row{3}), 0);
    assert(isempty(problem), '%s: %s', row{2}, problem);
  end
end
