% The spmd functions as they behave in a job of one rank, for an Octave without the binding.
1;

function index = spmdIndex()
  index = 1;
end

function count = spmdSize()
  count = 1;
end

function x = spmdBroadcast(~, x)
end

function x = spmdCat(x, ~)
end

function x = spmdPlus(x)
end

function x = spmdSendReceive(~, ~, ~)
  x = [];
end
