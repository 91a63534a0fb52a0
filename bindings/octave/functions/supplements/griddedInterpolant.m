classdef griddedInterpolant
  % F = griddedInterpolant(X1, X2, ..., V)
  % F = griddedInterpolant({X1, X2, ...}, V)
  % F = griddedInterpolant(V)
  % F = griddedInterpolant(..., METHOD, EXTRAPOLATION)
  %
  % An interpolant of the values V on a grid, which is given as ndgrid makes it, or as a
  % vector for each dimension. F(XQ1, XQ2, ...) is its value at points, and so is F(P) with
  % a point in each row. F({XQ1, XQ2, ...}) is its value on another grid.
  %
  % METHOD is 'linear', 'nearest', 'previous', 'next', 'cubic' (on an even grid), 'spline',
  % or in one dimension 'pchip'. EXTRAPOLATION is 'none', which gives NaN, 'nearest' or METHOD.
  %
  % The properties GridVectors, Values, Method and ExtrapolationMethod can be set.
  %
  % See also: interp1, interpn, ndgrid.

  properties
    GridVectors = {}
    Values = []
    Method = 'linear'
    ExtrapolationMethod = 'linear'
  end

  methods
    function self = griddedInterpolant(varargin)
      is_word = cellfun(@ischar, varargin);
      [arrays, words] = deal(varargin(~is_word), [varargin(is_word), {'linear'}]);
      if isempty(arrays)
        return;
      end
      self.Method = words{1};
      self.ExtrapolationMethod = words{ifelse(numel(words) > 2, 2, 1)};
      self.Values = arrays{end};
      if isscalar(arrays)
        extents = ifelse(isvector(self.Values), numel(self.Values), size(self.Values));
        self.GridVectors = arrayfun(@(n) 1:n, extents, 'UniformOutput', false);
      elseif iscell(arrays{1})
        self.GridVectors = arrays{1};
      else
        for k = 1:numel(arrays) - 1
          lines = __matlab__.as_columns('griddedInterpolant', arrays{k}, ifelse(isvector(arrays{k}), [], k));
          self.GridVectors{k} = lines(:, 1).';
        end
      end
      interpolate_on_grid(self.GridVectors, self.Values, self.Method, self.ExtrapolationMethod);
    end

    function y = subsref(self, index)
      if strcmp(index(1).type, '.')
        y = self.(index(1).subs);
      else
        y = interpolate_on_grid(self.GridVectors, self.Values, self.Method, self.ExtrapolationMethod, index(1).subs);
      end
      if numel(index) > 1
        y = subsref(y, index(2:end));
      end
    end
  end
end
