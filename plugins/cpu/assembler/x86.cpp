// Writes vector code as AVX2 or AVX-512 instructions, for the System V calling convention.
#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <map>

#include "arrayport/error.hpp"
#include "assembler/assembler.hpp"
#include "assembler/registers.hpp"

namespace arrayport::cpu {
namespace {

// The instruction for the code's real type.
#define AP_TYPED(name, ...) (is_double() ? name##d(__VA_ARGS__) : name##s(__VA_ARGS__))

class X86Writer : public Xbyak::CodeGenerator {
 public:
  explicit X86Writer(int vector_bytes)
      : CodeGenerator(Xbyak::DEFAULT_MAX_CODE_SIZE, Xbyak::AutoGrow), vector_bytes_(vector_bytes) {}

  // Returns where the kernel starts.
  std::size_t write_kernel(const VectorCode& code) {
    code_ = &code;
    const std::size_t start = getSize();
    endbr64();
    push(rbp);
    mov(rbp, rsp);
    mov(planes_, ptr[tile_ + offsetof(Tile, planes)]);
    mov(end_, ptr[tile_ + offsetof(Tile, lanes)]);
    xor_(lane_, lane_);
    const int vectors = vectors_per_trip(code.operations, registers());
    const auto per_block = static_cast<int>(block_lanes / width());
    write_loop(vectors);
    if (vectors > per_block) write_loop(per_block);
    vzeroupper();
    leave();
    ret();
    return start;
  }

  void finish() {
    align(sizeof(double));
    for (auto& [bits, label] : constants_) {
      L(label);
      dq(bits);
    }
    readyRE();
  }

 private:
  using Code = VectorOp::Code;
  using Register = Xbyak::Ymm;  // or a Zmm

  bool is_wide() const { return vector_bytes_ == 64; }
  bool is_double() const { return code_->lane_bytes == sizeof(double); }
  std::int64_t width() const { return vector_bytes_ / code_->lane_bytes; }
  int registers() const { return is_wide() ? 31 : 15; }  // the last is scratch

  Register vector(std::uint32_t index) const {
    const auto number = static_cast<int>(index);
    return is_wide() ? Xbyak::Zmm(number) : Xbyak::Ymm(number);
  }

  // Makes trips for as long as they stay within the tile's last block.
  void write_loop(int vectors) {
    const Trip trip = allocate_registers(code_->operations, vectors, registers());
    const auto lanes = static_cast<std::uint32_t>(vectors * width());
    Xbyak::Label top;
    Xbyak::Label test;
    if (trip.stack_slots > 0) {
      sub(rsp, trip.stack_slots * vector_bytes_);
      and_(rsp, -vector_bytes_);
    }
    jmp(test, T_NEAR);
    L(top);
    for (const auto& [operation, result] : trip.instructions) write(operation, vector(result));
    add(lane_, lanes);
    L(test);
    lea(index_, ptr[lane_ + std::max<std::int64_t>(lanes - block_lanes, 0)]);
    cmp(index_, end_);
    jl(top, T_NEAR);
  }

  void write(const VectorOp& operation, const Register& to) {
    const Register a = vector(operation.args[0]);
    const Register b = vector(operation.args[1]);
    const Register c = vector(operation.args[2]);
    const auto mode = static_cast<std::uint8_t>(operation.detail);
    switch (operation.code) {
      case Code::constant: return write_constant(to, operation.detail);
      case Code::load_uniform:
      case Code::load: return vmovups(to, address(operation, code_->lane_bytes));
      case Code::load_logical: return load_mask(to, address(operation, 1));
      case Code::store: return vmovups(address(operation, code_->lane_bytes), a);
      case Code::store_logical: return store_mask(address(operation, 1), a);
      case Code::spill: return vmovaps(ptr[rsp + operation.detail * vector_bytes_], a);
      case Code::reload: return vmovaps(to, ptr[rsp + operation.detail * vector_bytes_]);
      case Code::add: return AP_TYPED(vaddp, to, a, b);
      case Code::subtract: return AP_TYPED(vsubp, to, a, b);
      case Code::multiply: return AP_TYPED(vmulp, to, a, b);
      case Code::divide: return AP_TYPED(vdivp, to, a, b);
      case Code::sqrt: return AP_TYPED(vsqrtp, to, a);
      case Code::round:
        return is_wide() ? AP_TYPED(vrndscalep, to, a, mode) : AP_TYPED(vroundp, to, a, mode);
      case Code::bit_and: return vandps(to, a, b);
      case Code::bit_or: return vorps(to, a, b);
      case Code::bit_xor: return vxorps(to, a, b);
      case Code::and_not: return vandnps(to, a, b);
      case Code::compare:
        if (!is_wide()) return AP_TYPED(vcmpp, to, a, b, mode);
        AP_TYPED(vcmpp, k1, a, b, mode);
        return widen_bits(to);
      case Code::blend:
        if (!is_wide()) return AP_TYPED(vblendvp, to, c, b, a);
        narrow_to_bits(a);
        return AP_TYPED(vblendmp, to | k1, c, b);
      case Code::choose:
        if (!is_wide()) {
          AP_TYPED(vcmpp, ymm15, a, b, mode);
          return AP_TYPED(vblendvp, to, vector(operation.args[3]), c, ymm15);
        }
        AP_TYPED(vcmpp, k1, a, b, mode);
        return AP_TYPED(vblendmp, to | k1, vector(operation.args[3]), c);
    }
  }

  void write_constant(const Register& to, std::uint64_t bits) {
    const auto single = static_cast<float>(std::bit_cast<double>(bits));
    Xbyak::Label& label = constants_[is_double() ? bits : std::bit_cast<std::uint32_t>(single)];
    AP_TYPED(vbroadcasts, to, ptr[rip + label]);
  }

  // Between a mask and AVX-512's form of it, one bit a lane in k1.
  void narrow_to_bits(const Register& mask) {
    is_double() ? vpmovq2m(k1, mask) : vpmovd2m(k1, mask);
  }
  void widen_bits(const Register& to) { is_double() ? vpmovm2q(to, k1) : vpmovm2d(to, k1); }

  void load_mask(const Register& to, const Xbyak::Address& bytes) {
    is_double() ? vpmovzxbq(to, bytes) : vpmovzxbd(to, bytes);
    if (is_wide()) {
      is_double() ? vptestmq(k1, to, to) : vptestmd(k1, to, to);
      return widen_bits(to);
    }
    vpxor(ymm15, ymm15, ymm15);
    is_double() ? vpsubq(to, ymm15, to) : vpsubd(to, ymm15, to);
  }

  void store_mask(const Xbyak::Address& bytes, const Register& mask) {
    if (is_wide()) {
      is_double() ? vpmovqb(xmm31, mask) : vpmovdb(xmm31, mask);
      vpabsb(xmm31, xmm31);
      return is_double() ? vmovq(bytes, xmm31) : vmovups(bytes, xmm31);
    }
    vextracti128(xmm15, mask, 1);
    vpackssdw(xmm15, Xbyak::Xmm(mask.getIdx()), xmm15);
    vpacksswb(xmm15, xmm15, xmm15);
    if (is_double()) vpacksswb(xmm15, xmm15, xmm15);
    vpabsb(xmm15, xmm15);
    is_double() ? vmovd(bytes, xmm15) : vmovq(bytes, xmm15);
  }

  // An operation's vectors come one after another, so each builds on the address before it. An
  // input whose stride is 0 has one block that stands for all.
  Xbyak::Address address(const VectorOp& operation, std::int64_t lane_bytes) {
    const PlaneId plane = (operation.is_store() ? code_->outputs : code_->inputs)[operation.detail];
    const Xbyak::RegExp entry = planes_ + plane * sizeof(Plane);
    const std::int64_t lane = operation.vector * width();
    const std::int64_t block = lane - lane % block_lanes;
    const auto scale = static_cast<int>(lane_bytes);
    if (operation.vector == 0) mov(base_, ptr[entry + offsetof(Plane, data)]);
    if (operation.code == Code::load_uniform) return ptr[base_];
    if (operation.is_store()) return ptr[base_ + lane_ * scale + lane * lane_bytes];
    if (lane == block) {
      lea(index_, ptr[lane_ + block]);
      imul(index_, ptr[entry + offsetof(Plane, stride)]);
    }
    return ptr[base_ + index_ * scale + (lane - block) * lane_bytes];
  }

  const Xbyak::Reg64 tile_ = rsi;
  const Xbyak::Reg64 planes_ = rdi;
  const Xbyak::Reg64 lane_ = rcx;
  const Xbyak::Reg64 end_ = rdx;
  const Xbyak::Reg64 base_ = rax;
  const Xbyak::Reg64 index_ = r8;

  int vector_bytes_;
  const VectorCode* code_ = nullptr;
  std::map<std::uint64_t, Xbyak::Label> constants_;
};

#undef AP_TYPED

}  // namespace

bool can_assemble() {
  static const bool is_allowed = [] {
    try {
      X86Writer writer(0);
      writer.ret();
      writer.finish();
      return true;
    } catch (const Xbyak::Error&) {
      return false;
    }
  }();
  return is_allowed;
}

MachineCode assemble(std::span<const VectorCode> pieces, int vector_bytes) try {
  const auto writer = std::make_shared<X86Writer>(vector_bytes);
  std::vector<std::size_t> starts;
  for (const VectorCode& piece : pieces) starts.push_back(writer->write_kernel(piece));
  writer->finish();
  MachineCode code{{}, writer};
  for (const std::size_t start : starts) {
    code.kernels.push_back(
        reinterpret_cast<StepFunction>(writer->getCode<std::uint8_t*>() + start));
  }
  return code;
} catch (const Xbyak::Error& error) {
  const bool lacks_memory = error == Xbyak::ERR_CANT_ALLOC || error == Xbyak::ERR_CANT_PROTECT;
  throw Error(lacks_memory ? ErrorCode::out_of_memory : ErrorCode::failed,
              "assembling a kernel: ", error.what());
}

}  // namespace arrayport::cpu
