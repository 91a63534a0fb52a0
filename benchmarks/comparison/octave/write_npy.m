function write_npy(path, x)
  % Save X in NumPy's format, with its bytes as they are and so with its axes reversed.
  types = struct('double', {'f8', 'c16'}, 'single', {'f4', 'c8'}, 'uint8', 'u1');
  header = sprintf('{"descr": "<%s", "fortran_order": False, "shape": (%s)}', ...
                   types(1 + iscomplex(x)).(class(x)), sprintf('%d,', flip(size(x))));
  if iscomplex(x)
    x = [real(x(:)), imag(x(:))].';
  end
  file = fopen(path, 'w', 'ieee-le');
  fwrite(file, [147, double('NUMPY'), 1, 0, 118, 0, double(sprintf('%-117s\n', header))]);
  written = fwrite(file, x, class(x));
  if fclose(file) ~= 0 || written ~= numel(x)
    error('cannot write %s', path);
  end
end
