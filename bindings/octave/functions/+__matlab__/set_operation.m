function varargout = set_operation(name, varargin)
  % unique, ismember and their kin, with options in any letter case.
  is_option = cellfun(@ischar, varargin);
  is_option(1:2 - strcmp(name, 'unique')) = false;
  varargin(is_option) = lower(varargin(is_option));
  [varargout{1:max(nargout, 1)}] = feval(name, varargin{:});
end
