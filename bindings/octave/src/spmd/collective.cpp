#include "spmd/collective.hpp"

#include <algorithm>

#include "spmd/job.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

template <class... Parts>
[[noreturn]] void disagree(const Parts&... parts) {
  throw Error(ErrorCode::nonconformant, parts...);
}

std::string text_of(const Label& label) {
  return label.dims().str() + ' ' + label.class_name.data();
}

// A failure is passed on, or the other ranks would wait for this one.
void noting_failure(Intent& intent, const std::function<void()>& work) {
  const auto note = [&](const std::string& message) {
    message.copy(intent.failure.data(), intent.failure.size() - 1);
  };
  try {
    work();
  } catch (const Error& error) {
    note(error.what());
  } catch (const octave::execution_exception& error) {
    note(error.message());
  }
}

void require_success(const Intent& intent, int rank) {
  if (intent.failure[0] == '\0') return;
  throw Error(ErrorCode::invalid, "on rank ", rank + 1, ", ", intent.failure.data());
}

void require_same_call(const Intent& first, const Intent& other, int rank) {
  if (other.function != first.function) {
    disagree("rank 1 called ", first.function.data(), ", but rank ", rank + 1, " called ",
             other.function.data());
  }
  if (other.root != first.root || other.dimension != first.dimension) {
    disagree("ranks 1 and ", rank + 1, " name different ranks or dimensions");
  }
}

}  // namespace

Collective::Collective(const std::string& function, const std::function<Offer()>& offer) {
  Intent intent;
  function.copy(intent.function.data(), intent.function.size() - 1);
  noting_failure(intent, [&] {
    const Offer made = offer();
    intent.root = made.root;
    intent.dimension = made.dimension;
    value_ = made.value;
    if (job() != nullptr && value_.is_defined()) payload_ = Payload(value_);
    intent.label = payload_.label();
  });
  all_.assign(rank_count(), intent);
  if (job() != nullptr) job()->meet(&intent, sizeof intent, all_.data());
  for (int rank = 0; rank < rank_count(); ++rank) require_success(all_[rank], rank);
  for (int rank = 1; rank < rank_count(); ++rank) require_same_call(all_[0], all_[rank], rank);
}

const Intent& Collective::own() const { return all_[own_rank()]; }

bool Collective::gets_result() const { return !own().root || own().root == own_rank(); }

void Collective::require_alike(
    const std::function<bool(dim_vector, const dim_vector&)>& agree) const {
  const auto is_void = [](const Intent& intent) { return intent.label.dims().zero_by_zero(); };
  const auto model = std::min(std::find_if_not(all_.begin(), all_.end(), is_void), all_.end() - 1);
  for (auto other = all_.begin(); other != all_.end(); ++other) {
    if (!agree(model->label.dims(), other->label.dims()) ||
        (other->label.class_name != model->label.class_name && !is_void(*other))) {
      disagree("rank ", model - all_.begin() + 1, " has a ", text_of(model->label), ", but rank ",
               other - all_.begin() + 1, " has a ", text_of(other->label));
    }
  }
}

octave_value Collective::broadcast() const { return spread_from(own().root.value()); }

octave_value Collective::spread_from(int root) const {
  const Label& label = all_[root].label;
  const auto move = [&](const void* bytes) {
    job()->broadcast(root, const_cast<void*>(bytes), label.bytes);  // the root only reads
  };
  if (root != own_rank()) return unpack(label, move);
  if (job() != nullptr) payload_.read(move);
  return value_;
}

octave_value_list Collective::collect() const {
  octave_value_list values;
  if (!gets_result()) {
    payload_.read([&](const void* out) {
      job()->exchange({own().root, out, own().label.bytes}, {}, {});
    });
    return values;
  }
  values.resize(rank_count());
  for (int rank = 0; rank < rank_count(); ++rank) {
    const Label& label = all_[rank].label;
    const auto receive = [&](void* in) { job()->exchange({}, {rank, in, label.bytes}, {}); };
    values(rank) = !own().root          ? spread_from(rank)
                   : rank == own_rank() ? value_
                                        : unpack(label, receive);
  }
  return values;
}

octave_value Collective::sum() const {
  const ElementType type = own().label.type;
  const bool is_plain_sum = std::all_of(all_.begin(), all_.end(), [&](const Intent& other) {
    return other.label.is_array && other.label.type == type;
  });
  if (is_plain_sum && is_floating(type)) return floating_sum();
  // Integers saturate, in the order of the ranks.
  const octave_value_list terms = collect();
  octave_value total = terms.empty() ? octave_value(Matrix()) : terms(0);
  for (int k = 1; k < terms.length(); ++k) {
    total = octave::binary_op(octave_value::op_add, total, terms(k));
  }
  return total;
}

octave_value Collective::floating_sum() const {
  const Label& label = own().label;
  const ElementType part = part_type(label.type);
  octave_value total = Matrix();
  payload_.read([&](const void* terms) {
    const auto add_up = [&](void* totals) {
      job()->sum(own().root, part, terms, totals, label.bytes / size_of(part));
    };
    if (gets_result()) {
      total = unpack(label, add_up);
    } else {
      add_up(nullptr);
    }
  });
  if (!is_gpu(total)) total.maybe_mutate();  // complex terms may have a real sum
  return total;
}

octave_value send_and_receive(Rank to, Rank from, const octave_value& value, int tag) {
  if ((to == own_rank()) != (from == own_rank())) {
    throw Error(ErrorCode::invalid, "rank ", own_rank() + 1, " would wait for itself");
  }
  if (job() == nullptr) return from ? value : Matrix();

  Intent ours;
  Payload payload;
  if (to) noting_failure(ours, [&] { payload = Payload(value); });
  ours.label = payload.label();
  Intent theirs;
  job()->exchange({to, &ours, sizeof ours}, {from, &theirs, sizeof theirs}, tag);
  octave_value received;
  payload.read([&](const void* out) {
    received = unpack(theirs.label, [&](void* in) {
      job()->exchange({to, out, ours.label.bytes}, {from, in, theirs.label.bytes}, tag);
    });
  });
  require_success(ours, own_rank());
  require_success(theirs, from.value_or(0));
  return received;
}

}  // namespace arrayport::binding
