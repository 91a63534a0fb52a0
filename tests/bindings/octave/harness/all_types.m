function types = all_types()
  types = {'double', 'single', 'complex double', 'complex single', 'logical', 'int8', 'uint8', ...
           'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'};
end
