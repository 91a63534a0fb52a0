function report = profile_report(topic)
  % Work that the profiled lines left pending is theirs, so it is computed first.
  if __arrayport__('is-profiling')
    __arrayport__('wait');
  end
  report = __arrayport__(topic);
end
