function w = operation_chain()
  % A thousand operations on sixteen elements, gathered once.
  w.inputs = {rand(4), rand(4)};
  w.run = @chain;
  w.tolerance = 1e-12;
  w.gathered = true;
  w.calls = 20;
end

function x = chain(x, factor)
  for step = 1:500
    x = x .* factor + 1;
  end
end
