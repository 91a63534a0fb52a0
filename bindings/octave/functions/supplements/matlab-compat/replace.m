function text = replace(text, old, new)
  % TEXT = replace(TEXT, OLD, NEW)
  %
  % TEXT, or each text in a cell, with NEW in the place of OLD. OLD may be a cell
  % of texts, and NEW then one text or one for each. What is put in is not searched.
  %
  % See also: strrep, regexprep, contains.
  if nargin ~= 3
    print_usage();
  elseif ~all(cellfun(@(x) ischar(x) || iscellstr(x), {text, old, new}))
    error('replace: the arguments must be text or cells of text, not %s, %s and %s', class(text), class(old), class(new));
  elseif iscell(text)
    text = cellfun(@(one) replace(one, old, new), text, 'UniformOutput', false);
    return;
  end
  [old, new] = deal(ifelse(ischar(old), {old}, old(:).'), ifelse(ischar(new), {new}, new(:).'));
  if ~isscalar(new) && numel(new) ~= numel(old)
    error('replace: there are %d texts to replace, and %d replacements', numel(old), numel(new));
  end
  [between, found] = regexp(text, strjoin(regexptranslate('escape', old), '|'), 'split', 'match');
  if ~isempty(found)
    [~, last] = ismember(found, fliplr(old));
    pieces = [between; new(min(numel(old) + 1 - last, numel(new))), {''}];
    text = [pieces{:}];
  end
end
