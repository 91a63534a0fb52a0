// Keeps the results of the calls that a program repeats.
//
// Equal values are merged only while the first is alive, and the fft(x) in ifft(fft(x) .* h) dies
// at once. Keeping every result would double a program's memory. So results are kept only of a kind
// of call that has been seen to compute a dead value again, and only the last few.
#pragma once

#include <boost/circular_buffer.hpp>
#include <cstddef>

#include "graph/definition.hpp"

namespace arrayport::graph {

class RepeatedCalls {
 public:
  // Notes a call that was merged with none. Returns whether its result is worth keeping.
  bool note(const Definition& call);
  // Returns the node that this one displaces, if any. The caller has the references.
  Node* keep(Node& node);
  // Forgets one kept node and returns it. With none left, forgets the calls too.
  Node* forget();

 private:
  static constexpr std::size_t remembered = 8;

  boost::circular_buffer<Definition> recent_{2 * remembered};
  boost::circular_buffer<plan::Call> repeated_{remembered};
  boost::circular_buffer<Node*> kept_{remembered};
};

}  // namespace arrayport::graph
