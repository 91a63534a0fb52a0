function check_known_faults()
  trials = {};
  for program = known_faults()
    needs_linear_algebra = any(strcmp(func2str(program{1}), {'empty_product', 'duplicate_triplets'}));
    trials{end + 1} = may_fall_back(trial(-16, program{1}), needs_linear_algebra);
  end
  check_trials(trials);
end
