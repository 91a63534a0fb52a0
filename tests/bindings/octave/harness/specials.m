function x = specials(type)
  % A column of the values of TYPE that are most often got wrong.
  if strcmp(type, 'logical')
    x = [false; true];
  elseif strncmp(type, 'complex', 7)
    x = cast([0.5+2i; -3-0.25i; 1i; -1i; 2; -2; 0; 1+1i; -0.1+0.7i; 4-3i; complex(NaN, 1)], type(9:end));
  elseif any(strcmp(type, {'double', 'single'}))
    x = cast([0; -0; 1; -1; 0.5; -0.5; 2; -2.5; 3; 0.1; 0.3; 7.75; -130.5; 300; 1e-9; 1e10; Inf; -Inf; NaN], type);
  else
    x = [cast([0; 1; -1; 2; 3; -7; 10; 100], type); intmin(type); intmax(type); intmax(type) - 1; intmax(type) / 2];
  end
end
