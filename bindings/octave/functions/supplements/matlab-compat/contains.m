function found = contains(text, pattern, varargin)
  % TF = contains(TEXT, PATTERN)
  % TF = contains(TEXT, PATTERN, 'IgnoreCase', true)
  %
  % Whether TEXT, or each text in a cell, holds PATTERN, or any pattern in a cell.
  %
  % See also: strfind, startsWith, endsWith, replace.
  if nargin < 2
    print_usage();
  elseif ~(ischar(text) || iscellstr(text)) || ~(ischar(pattern) || iscellstr(pattern))
    error('contains: TEXT and PATTERN must be text or cells of text, not %s and %s', class(text), class(pattern));
  end
  [~, options] = __matlab__.parse_options('contains', varargin, 0, {}, struct('IgnoreCase', false));
  folded = ifelse(options.IgnoreCase, @lower, @(x) x);
  texts = folded(ifelse(ischar(text), {text}, text));
  found = false(size(texts));
  for wanted = folded(ifelse(ischar(pattern), {pattern}, pattern(:).'))
    found = found | isempty(wanted{1}) | ~cellfun('isempty', strfind(texts, wanted{1}));
  end
end
