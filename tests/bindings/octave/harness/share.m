function n = share()
  % Where compiling is slow, the variable SHARE=n takes one case in n.
  n = max(str2double(getenv('SHARE')), 1);
end
