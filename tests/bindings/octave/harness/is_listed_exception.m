function yes = is_listed_exception(f, inputs, actual, expected, ulps)
  yes = false;
end
