function row = may_fall_back(row, condition = true)
  % A trial whose result must be right, wherever it is computed.
  row.may_fall_back = condition;
end
