% Grows a pattern by the Gray-Scott model of two chemicals that react and diffuse, and tracks how
% much of each column the second one covers. The tutorial, docs/tutorial.md, speeds it up.
n = 512;
steps = 2000;
[x, y] = meshgrid(linspace(-1, 1, n));
seeds = sin(23 * x) .* sin(17 * y + 5 * x .^ 2) > 0.93 & hypot(x, y) < 0.8;
u = 1 - 0.5 * seeds;
v = 0.25 * seeds;
cover = zeros(steps / 4, n, 'like', v);
laplacian = @(c) circshift(c, 1, 1) + circshift(c, -1, 1) + circshift(c, 1, 2) + circshift(c, -1, 2) - 4 * c;

tic;
for step = 1:steps
  reaction = u .* v .^ 2;
  u = u + 0.2 * laplacian(u) - reaction + 0.0545 * (1 - u);
  v = v + 0.1 * laplacian(v) + reaction - 0.1165 * v;
  if mod(step, 4) == 0
    for column = 1:n
      cover(step / 4, column) = sum(v(:, column) > 0.2) / n;
    end
  end
end
printf('%.2f%% is covered', 100 * mean(cover(end, :)));
printf(', after %.1f s\n', toc);
imwrite(uint8(600 * v), viridis(256), 'coral.png');
