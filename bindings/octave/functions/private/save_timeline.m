function save_timeline(file)
  if ~ischar(file) || ~isrow(file)
    error('arrayport: the timeline''s FILE must be a name, not %s', class(file));
  end
  text = profile_report('timeline');
  [stream, problem] = fopen(file, 'w');
  if stream < 0
    error('arrayport: cannot write the timeline to ''%s'': %s', file, problem);
  end
  is_whole = fwrite(stream, text) == numel(text) && fflush(stream) == 0;
  fclose(stream);
  if ~is_whole
    error('arrayport: cannot write all of the timeline to ''%s''', file);
  end
end
