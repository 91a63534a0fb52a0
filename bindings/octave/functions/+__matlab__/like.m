function y = like(name, varargin)
  % NAME(..., 'like', PROTOTYPE), for the functions that take a class but no prototype.
  prototype = varargin{end};
  make = @() feval(name, varargin{1:end - 2}, class(prototype));
  y = make();
  if iscomplex(prototype) && strncmp(name, 'rand', 4)
    y = complex(y, make()) / ifelse(strcmp(name, 'randn'), sqrt(2), 1);
  end
  if issparse(prototype)
    y = sparse(y);
  end
  y = __matlab__.placed_like(y, prototype);
end
