function text = difference(actual, expected, ulps, least_scale = 0)
  % How ACTUAL, which may hold gpuArrays, differs from plain Octave's EXPECTED.
  % Empty if it does not. ULPS is 0 for the same bits, positive for an error
  % relative to each element, and negative for one relative to the largest, or
  % to LEAST_SCALE if that is more.
  text = '';
  if iscell(expected) && iscell(actual) && size_equal(actual, expected)
    for k = 1:numel(expected)
      text = difference(actual{k}, expected{k}, ulps, least_scale);
      if ~isempty(text)
        text = sprintf('result %d: %s', k, text);
        return;
      end
    end
    return;
  elseif isstruct(expected) && isstruct(actual)
    text = difference(struct2cell(actual), struct2cell(expected), ulps, least_scale);
    return;
  elseif isobject(expected) && isa(actual, class(expected))
    warning('off', 'Octave:classdef-to-struct', 'local');
    text = difference(struct(actual), struct(expected), ulps, least_scale);
    return;
  end

  actual = gather(actual);
  if ~strcmp(class(actual), class(expected)) || ~size_equal(actual, expected)
    text = sprintf('%s, not %s', describe(actual), describe(expected));
  elseif is_function_handle(expected)
    captured = @(f) {func2str(f), struct2cell(rmfield(functions(f), 'function'))};
    text = difference(captured(actual), captured(expected), ulps);
  elseif ~isnumeric(expected) && ~islogical(expected)
    text = repmat('another value', 1, ~isequal(actual, expected));
  else
    wrong = find(~agree(full(actual(:)), full(expected(:)), ulps, least_scale), 1);
    if ~isempty(wrong)
      text = sprintf('element %d is %s, not %s', wrong, mat2str(actual(wrong), 17), mat2str(expected(wrong), 17));
    elseif iscomplex(actual) ~= iscomplex(expected) && (ulps >= 0 || ~any(imag([actual(:); expected(:)])))
      text = sprintf('%s, not %s', describe(actual), describe(expected));
    end
  end
end

function same = agree(actual, expected, ulps, least_scale)
  same = actual == expected;
  if ~isfloat(expected)
    return;
  end
  if ulps == 0 && isreal(expected) && isreal(actual)
    same = same & signbit(actual) == signbit(expected);
  end
  scale = max(abs(real(expected)), abs(imag(expected)));
  if ulps < 0
    scale = max([scale(isfinite(scale)); least_scale]);
  end
  allowed = abs(ulps) * eps(class(expected)) * max(scale, realmin(class(expected)));
  if ulps ~= 0
    same = same | (isfinite(expected) & abs(actual - expected) <= allowed);
  end
  same = same | (isnan(actual) & isnan(expected));
  if iscomplex(expected) || iscomplex(actual)
    by_part = @(part) agree(part(actual), part(expected), abs(ulps), 0);
    same = same | (~isfinite(expected) & by_part(@real) & by_part(@imag));
  end
end
