function B = spmdCat(varargin)
  % B = spmdCat(A)
  % B = spmdCat(A, DIM)
  % B = spmdCat(A, DIM, DESTINATION)
  %
  % Every rank's A, concatenated in order along dimension DIM, or else 2. With a
  % DESTINATION, the other ranks get [].
  %
  % See also: spmdPlus.
  B = __arrayport__('spmd', [{'spmdCat'}, varargin]);
end
