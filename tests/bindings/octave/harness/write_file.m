function write_file(name, text)
  [~] = mkdir(fileparts(make_absolute_filename(name)));
  file = fopen(name, 'w');
  fputs(file, text);
  fclose(file);
end
