classdef RandStream < handle
  % S = parallel.gpu.RandStream(GENERATOR, 'Seed', SEED)
  %
  % A stream of random numbers on the device. rand(S, ...), randn(S, ...),
  % randi(S, ...) and randperm(S, ...) draw gpuArrays from it, and reset(S) starts
  % it again. Setting S.Substream moves to another part of it.
  %
  % parallel.gpu.RandStream.setGlobalStream(S) makes it the stream behind
  % rand(..., 'gpuArray'), and getGlobalStream gives that one.
  % parallel.gpu.RandStream.create(GENERATOR, 'NumStreams', N) gives N streams.
  %
  % The generator is always Philox, whichever GENERATOR is named.
  %
  % See also: gpurng.

  properties (SetAccess = private)
    Type = 'Philox4x32_10'
    NormalTransform = 'Inversion'
    NumStreams = 1
    StreamIndex = 1
  end

  properties (Dependent)
    Seed
    State
    Substream
  end

  properties (Access = private)
    % Philox's key and counter. Empty for the global stream, whose state is the device's.
    own_state
  end

  methods
    function self = RandStream(generator, varargin)
      if nargin == 0 || ~ischar(generator)
        error('parallel.gpu.RandStream: give the name of a generator, such as ''Philox''');
      end
      [~, options] = __matlab__.parse_options('parallel.gpu.RandStream', varargin, 0, {}, ...
        struct('Seed', 0, 'NormalTransform', '', 'NumStreams', 1, 'StreamIndices', 1));
      self.NumStreams = options.NumStreams;
      self.StreamIndex = options.StreamIndices;
      self.own_state = zeros(2, 1, 'uint64');
      reset(self, options.Seed);
    end

    function state = get.State(self)
      state = self.own_state;
      if isempty(state)
        state = __arrayport__('random-state');
      end
    end

    function set.State(self, state)
      if isempty(self.own_state)
        __arrayport__('set-random-state', state);
      else
        self.own_state = state;
      end
    end

    % Each stream of a set has a key of its own, and each substream 2^44 counters.
    function seed = get.Seed(self)
      seed = double(bitxor(self.State(1), bitshift(uint64(self.StreamIndex - 1), 32)));
    end

    function index = get.Substream(self)
      index = double(bitshift(self.State(2), -44)) + 1;
    end

    function set.Substream(self, index)
      self.State = [self.State(1); bitshift(uint64(index - 1), 44)];
    end

    function reset(self, seed)
      if nargin < 2
        seed = self.Seed;
      end
      previous = gpurng(seed);
      key = bitxor(gpurng(previous).State(1), bitshift(uint64(self.StreamIndex - 1), 32));
      self.State = [key; 0];
    end

    function x = rand(self, varargin)
      x = draw(self, @() gpuArray.rand(varargin{:}));
    end

    function x = randn(self, varargin)
      x = draw(self, @() gpuArray.randn(varargin{:}));
    end

    function x = randi(self, varargin)
      x = draw(self, @() gpuArray.randi(varargin{:}));
    end

    function x = randperm(self, varargin)
      x = draw(self, @() gpuArray.randperm(varargin{:}));
    end
  end

  methods (Access = private)
    function x = draw(self, make)
      previous = parallel.gpu.RandStream.setGlobalStream(self);
      unwind_protect
        x = make();
      unwind_protect_cleanup
        parallel.gpu.RandStream.setGlobalStream(previous);
      end
    end
  end

  methods (Static)
    function stream = getGlobalStream()
      stream = __gpuArray__.global_stream();
      if ~isobject(stream)
        stream = parallel.gpu.RandStream('Philox');
        stream.own_state = [];
        __gpuArray__.global_stream(stream);
      end
    end

    function previous = setGlobalStream(stream)
      if ~isa(stream, 'parallel.gpu.RandStream')
        error('setGlobalStream: the stream must be a parallel.gpu.RandStream, not %s', class(stream));
      end
      previous = parallel.gpu.RandStream.getGlobalStream();
      previous.own_state = previous.State;
      __arrayport__('set-random-state', stream.State);
      stream.own_state = [];
      __gpuArray__.global_stream(stream);
    end

    function varargout = create(generator, varargin)
      [~, options] = __matlab__.parse_options('parallel.gpu.RandStream.create', varargin, 0, {}, ...
        struct('Seed', 0, 'NormalTransform', '', 'NumStreams', 1, 'StreamIndices', [], 'CellOutput', false));
      streams = {};
      for index = ifelse(isempty(options.StreamIndices), 1:options.NumStreams, options.StreamIndices(:).')
        streams{end + 1} = parallel.gpu.RandStream(generator, 'Seed', options.Seed, ...
                                                   'NumStreams', options.NumStreams, 'StreamIndices', index);
      end
      varargout = ifelse(options.CellOutput, {streams}, streams);
    end
  end
end
