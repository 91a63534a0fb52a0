function vorticity = lattice_boltzmann(place = @gpuArray, height = 200, steps = 300)
  % Flow past a cylinder on a D2Q9 lattice, periodic at the edges.
  cx = reshape([0 1 0 -1 0 1 -1 -1 1], 1, 1, 9);
  cy = reshape([0 0 1 0 -1 1 1 -1 -1], 1, 1, 9);
  weight = reshape([16 4 4 4 4 1 1 1 1] / 36, 1, 1, 9);
  opposite = [1 4 5 2 3 8 9 6 7];
  [x, y] = meshgrid(place(1:4 * height), place(1:height));
  solid = hypot(x - height, y - 0.48 * height) < height / 10;

  equilibrium = @(density, ux, uy) density .* weight .* ...
      (1 + 3 * (cx .* ux + cy .* uy) + 4.5 * (cx .* ux + cy .* uy) .^ 2 - 1.5 * (ux .^ 2 + uy .^ 2));
  f = equilibrium(1, 0.1 * ~solid, 0.02 * sin(x / height) .* ~solid);
  for step = 1:steps
    density = sum(f, 3);
    ux = sum(f .* cx, 3) ./ density;
    uy = sum(f .* cy, 3) ./ density;
    relaxed = f + 1.85 * (equilibrium(density, ux, uy) - f);
    f = ~solid .* relaxed + solid .* f(:, :, opposite);
    for q = 2:9
      f(:, :, q) = circshift(f(:, :, q), [cy(q), cx(q)]);
    end
  end
  vorticity = (circshift(uy, -1, 2) - circshift(uy, 1, 2) - circshift(ux, -1, 1) + circshift(ux, 1, 1)) / 2;
  vorticity(solid) = 0;
end
