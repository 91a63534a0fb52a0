function n = count_of(statistic)
  n = getfield(arrayport('stats'), statistic);
end
