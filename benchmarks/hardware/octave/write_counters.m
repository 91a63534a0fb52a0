function write_counters(file)
  % Turn the CSV that `ncu --csv --page raw` wrote into one result for each launch. It has a row of
  % names, a row of units, and then the launches, with every field in quotes.
  lines = regexp(fileread(file), '^".*?"$', 'match', 'lineanchors');
  if numel(lines) < 3
    error('ncu profiled no kernel: %s', fileread(file));
  end
  fields = @(line) strsplit(line(2:end - 1), '","', 'CollapseDelimiters', false);
  names = fields(lines{1});
  is_metric = ~cellfun(@isempty, regexp(names, '^\w+__', 'once'));
  for launch = 1:numel(lines) - 2
    values = str2double(strrep(fields(lines{launch + 2}), ',', ''));
    kept = is_metric & ~isnan(values) & ~strncmp(names, 'device__', 8);
    counters = [names(kept); num2cell(values(kept))];
    write_result('launch', launch, counters{:});
  end
end
