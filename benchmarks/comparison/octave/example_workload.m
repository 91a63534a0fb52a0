function w = example_workload(name, place)
  % A program of examples/ as a workload, at a size that takes plain Octave a second or two.
  % The peers have other generators, so they are handed the numbers that the program draws. So is
  % the program itself: no contestant draws while it is timed.
  draws = {};
  switch name
    case 'halo_stencil'
      sizes = {1000, 60};
    case 'kmeans_clusters'
      sizes = {3e5, 20};
      draws = {randn(sizes{1}, 2), randn(8, 2)};
    case 'lattice_boltzmann'
      sizes = {200, 20};
    case 'mandelbrot_set'
      sizes = {80};
    case 'neural_network'
      sizes = {3e4, 25};
      draws = {randn(sizes{1}, 1), randn(2, 32), randn(1, 32), randn(32, 3)};
    case 'parallel_training'
      sizes = {4e4, 25};
    case 'segment_image'
      sizes = {600};
      draws = {randn(sizes{1})};
  end
  replay_draws(draws);
  w.inputs = {};
  w.peer_inputs = [draws, sizes];
  w.run = @() feval(name, place, sizes{:});
  % Rounding can move a point of the Mandelbrot set's edge to another count.
  w.tolerance = merge(strcmp(name, 'mandelbrot_set'), 1e-3, 1e-9);
end
