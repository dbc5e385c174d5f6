// wgmma. Each of a warpgroup's four warps makes its own 16 rows at once, as one more product of
// registers. The observers keep its shared operands in flight, and a RegisterWatch the others.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "device/engine/steps/async_operation.h"
#include "device/engine/steps/mma.h"
#include "device/engine/warpgroup.h"

namespace gridstride::device {
namespace {

constexpr unsigned kWarpsOfAGroup = 4;

unsigned rankInWarpgroup(const Warp& warp) {
  return warp.id.firstThread / kWarpSize % kWarpsOfAGroup;
}

// Fewer than four at the end of a block.
std::span<Warp> warpgroupOf(Block& block, const Warp& warp) {
  const auto rest =
      std::span(block.warps).subspan(warp.id.firstThread / kWarpSize - rankInWarpgroup(warp));
  return rest.first(std::min<std::size_t>(kWarpsOfAGroup, rest.size()));
}

// Null in a build whose registers are not watched.
RegisterWatch* watchOf(Cursor& cursor) {
  return cursor.execution.watchesRegisters ? &productsOf(cursor.warp).registers : nullptr;
}

// Where a matrix lies in shared memory.
struct MatrixDescriptor {
  explicit MatrixDescriptor(std::uint64_t bits)
      : start((bits & 0x3fff) << 4),
        leading((bits >> 16 & 0x3fff) << 4),
        stride((bits >> 32 & 0x3fff) << 4),
        baseOffset(bits >> 49 & 7),
        swizzle(bits >> 62 == 0 ? 0 : 256 >> (bits >> 62)) {}

  // Of one of the eight runs of 16 bytes in the block that is `down` and `along`.
  Address addressOf(unsigned down, unsigned along, unsigned run, bool transposed) const {
    std::uint32_t at = start + run * std::max(16U, swizzle);
    if (swizzle == 0) return kSharedBegin + (at + down * stride + along * leading);
    at += transposed ? 16 * down / swizzle * leading + 16 * down % swizzle + along * stride
                     : down * stride + 16 * along;
    return kSharedBegin + (at ^ (((at >> 7) - baseOffset) & (swizzle / 16 - 1)) << 4);
  }

  std::uint32_t start, leading, stride, baseOffset, swizzle;  // the last is 0 or its width
};

// A or B, and the planes that it is fetched into.
struct SharedFactor {
  Reg descriptor = kNoReg, planes = kNoReg;
  ops::Blocks blocks;
  bool transposed = false;
};

class StartProduct final : public Step {
 public:
  void run(Cursor& cursor, LaneMask active) const override {
    WarpProducts& own = productsOf(cursor.warp);
    const int lane = std::countr_zero(active);
    cursor.require(*this, {adds, 1}, active, Use::Branch);
    const bool adding = cursor.registers[adds].lane[lane] != 0;
    ++own.started;
    own.site = &cursor.siteOf(*this);
    own.instruction = instruction;
    if (RegisterWatch* watch = watchOf(cursor)) watch->start(cursor, own.started, a, sums, adding);
    if (!adding) {
      for (const Reg reg : sums) cursor.registers.fill(reg, 0, active);
    }

    WarpProducts::Descriptors& given = own.descriptors[own.started % own.descriptors.size()];
    AsyncOperation operation(cursor, *this, Queue::Multiply, lane);
    for (std::size_t k = 0; k < factors.size(); ++k) {
      given[k] = factors[k].descriptor != kNoReg ? descriptorOf(cursor, factors[k], active) : 0;
      if (factors[k].descriptor == kNoReg) continue;
      fetch(cursor, operation, factors[k], MatrixDescriptor(given[k]),
            k == 0 ? 2 * rankInWarpgroup(cursor.warp) : 0);
    }
    operation.finish();
    compareWithOtherWarps(cursor, own);
  }

  std::array<SharedFactor, 2> factors;
  std::vector<Reg> a, sums;  // A is empty unless it is in registers
  Reg adds = kNoReg;

 private:
  std::uint64_t descriptorOf(Cursor& cursor, const SharedFactor& factor, LaneMask active) const {
    const Registers& registers = cursor.registers;
    cursor.require(*this, {factor.descriptor, 2}, active, Use::Address);
    const LaneMask unlike = lanesUnlikeFirst(registers[factor.descriptor]) |
                            lanesUnlikeFirst(registers[factor.descriptor + 1]);
    if (unlike != 0 && active == kAllLanes) {
      reportTensorMistake(cursor, *this, std::countr_zero(unlike),
                          {.kind = TensorMistake::Kind::DifferentTiles});
    }
    return registers.wide(factor.descriptor, std::countr_zero(active));
  }

  static void fetch(Cursor& cursor, AsyncOperation& operation, const SharedFactor& factor,
                    const MatrixDescriptor& descriptor, unsigned firstBlock) {
    for (unsigned k = 0; k < factor.blocks.count(); ++k) {
      const unsigned down = k / factor.blocks.along, along = k % factor.blocks.along;
      const Reg plane = factor.planes + factor.blocks.indexOf(down, along);
      cursor.registers.fill(plane, 0, kAllLanes);
      for (unsigned run = 0; run < 8; ++run) {
        const Reach bytes =
            operation.reach(descriptor.addressOf(firstBlock + down, along, run, factor.transposed),
                            16, AccessKind::Read);
        if (bytes.bytes < 16) continue;
        std::memcpy(&cursor.registers[plane].lane[4 * run], bytes.data(), 16);
        const Storage storage(*bytes.allocation);
        if (storage.isDefined(bytes.offset, 16)) continue;
        for (unsigned word = 0; word < 4; ++word) {
          const auto bits =
              static_cast<std::uint32_t>(~storage.definedBits(bytes.offset + 4 * word, 4));
          if (bits == 0) continue;
          const Origin origin = operation.originAt(bytes, 4 * word + std::countr_zero(bits) / 8);
          cursor.registers.setUndefined(plane, 4 * run + word, {bits, origin});
        }
      }
    }
  }

  void compareWithOtherWarps(Cursor& cursor, const WarpProducts& own) const {
    const std::size_t kept = own.descriptors.size(), at = own.started % kept;
    for (Warp& warp : warpgroupOf(cursor.block, cursor.warp)) {
      const WarpProducts& other = productsOf(warp);
      if (other.started - own.started >= kept || other.descriptors[at] == own.descriptors[at] ||
          other.alone) {
        continue;
      }
      return reportTensorMistake(cursor, *this, 0, {.kind = TensorMistake::Kind::DifferentWarps});
    }
  }
};

// The first thread of a warp that has not got as far, or that the block does not have.
std::optional<std::uint32_t> laggardOf(Block& block, Warp& warp, std::uint64_t product) {
  const std::span<Warp> group = warpgroupOf(block, warp);
  if (group.size() < kWarpsOfAGroup) return group.back().id.firstThread + kWarpSize;
  for (Warp& other : group) {
    if (productsOf(other).committed < product) return other.id.firstThread;
  }
  return std::nullopt;
}

void giveUpOnWarpgroup(Execution& execution, Block& block, Warp& warp, std::uint32_t laggard) {
  WarpProducts& own = productsOf(warp);
  own.alone = true;
  const ThreadId thread = execution.launch.shape.threadOf(block.rank, laggard);
  execution.notify(&Observer::onTensorMistake,
                   TensorMistake{.kind = TensorMistake::Kind::MissingWarps,
                                 .culprit = {own.site, thread},
                                 .instruction = own.instruction});
}

void commitProducts(Cursor& cursor, LaneMask active) {
  WarpProducts& own = productsOf(cursor.warp);
  own.groups.push_back(own.committed = own.started);
  if (RegisterWatch* watch = watchOf(cursor)) watch->commit(cursor);
  commitGroup(cursor, active, Queue::Multiply);
  for (Warp& other : warpgroupOf(cursor.block, cursor.warp)) other.wake(Group::State::AtWarpgroup);
}

// A product ends for all four warps at once, so any of them may then say that its operands are
// free.
void awaitProducts(Cursor& cursor, LaneMask active, unsigned newest) {
  WarpProducts& own = productsOf(cursor.warp);
  if (own.groups.size() > newest) {
    const auto end = own.groups.end() - newest;
    const std::uint64_t last = end[-1];
    const auto laggard = own.alone || last == 0 || active != kAllLanes
                             ? std::nullopt
                             : laggardOf(cursor.block, cursor.warp, last);
    if (laggard) {
      const std::size_t index = *laggard / kWarpSize;
      if (index < cursor.block.warps.size() && cursor.block.warps[index].alive != 0) {
        return cursor.park(active, cursor.pc - 1, Group::State::AtWarpgroup);
      }
      giveUpOnWarpgroup(cursor.execution, cursor.block, cursor.warp, *laggard);
    }
    own.groups.erase(own.groups.begin(), end);
    if (RegisterWatch* watch = watchOf(cursor)) watch->land(cursor, last);
  }
  awaitGroups(cursor, active, Queue::Multiply, newest);
}

// Each plane of the factor, as a product takes it.
std::vector<Reg> planesOfFactor(Decoder& decoder, const SharedFactor& factor) {
  std::vector<Reg> planes(factor.blocks.count());
  std::iota(planes.begin(), planes.end(), factor.planes);
  if (!factor.transposed) return planes;
  for (const Reg plane : planes) emitTransposition(decoder, plane, plane);
  return planes;
}

// For the form `op d, a, b, adds[, sign of a, sign of b[, [a is transposed, ]b is transposed]]`.
void decodeWarpgroupProduct(Decoder& decoder, const ptx::Instruction& instruction) {
  using enum ops::Matrix;
  const MatrixForm form(instruction);
  const std::vector<ops::Element>& types = form.elements;
  const std::vector<ptx::Operand>& operands = instruction.operands;
  ops::Product product =
      productOf(16, form.n, form.k, types.at(0), types.at(1), types.at(2), types[0]);
  if (instruction.has("satfinite")) product.rule = ops::Product::Rule::Saturated;
  if (form.m != 64 || product.a == ops::Element::F64) throw Unsupported{};

  StartProduct step;
  step.adds = decoder.input(operands.at(3), ptx::Type::Pred);
  step.sums = outputPlanes(decoder, operands[0], ptx::Type::B32, product.planesOf(D));
  const auto inShared = [&](ops::Matrix matrix, const ptx::Operand& descriptor, bool transposed) {
    return SharedFactor{decoder.input(descriptor, ptx::Type::B64),
                        decoder.temporary(product.planesOf(matrix)), product.blocksOf(matrix),
                        transposed};
  };
  if (operands[1].kind == ptx::Operand::Kind::Vector) {
    step.a = inputPlanes(decoder, operands[1], ptx::Type::B32, product.planesOf(A));
  } else {
    step.factors[0] = inShared(A, operands[1], operands.size() > 7 && operands[6].value != 0);
  }
  step.factors[1] = inShared(B, operands[2], operands.size() > 6 && operands.back().value != 0);
  decoder.emit<StartProduct>(step);

  std::vector<Reg> inputs = step.a.empty() ? planesOfFactor(decoder, step.factors[0]) : step.a;
  if (operands.size() > 5 && operands[4].value != operands[5].value) {
    const unsigned width = widthOf(product.a);
    const Reg signs = decoder.constant(~0U / (~0U >> (32 - width)) << (width - 1));
    for (Reg& plane : inputs) plane = emitOperation(decoder, "xor", {"b32"}, {plane, signs});
  }
  for (const Reg plane : planesOfFactor(decoder, step.factors[1])) inputs.push_back(plane);
  inputs.insert(inputs.end(), step.sums.begin(), step.sums.end());
  // The four warps read B as one.
  emitProduct(decoder, product, std::move(inputs), step.sums).tensor.sharedBytes =
      (step.a.empty() ? product.planesOf(A) * sizeof(Plane) : 0) +
      product.planesOf(B) * sizeof(Plane) / kWarpsOfAGroup;
}

void decodeWgmma(Decoder& decoder, const ptx::Instruction& instruction) {
  emitWholeWarp(decoder);
  if (instruction.has("mma_async")) return decodeWarpgroupProduct(decoder, instruction);
  if (instruction.has("commit_group")) return decoder.emitStep(Effect::Other, &commitProducts);
  if (instruction.has("wait_group")) {
    const unsigned newest = instruction.operands.at(0).value;
    return decoder.emitStep(Effect::Other, [newest](Cursor& cursor, LaneMask active) {
      awaitProducts(cursor, active, newest);
    });
  }
  if (!instruction.has("fence")) throw Unsupported{};
  decoder.emitStep(Effect::Other, [](Cursor& cursor, LaneMask) {
    if (RegisterWatch* watch = watchOf(cursor)) watch->fence();
  });
}

const Family kWgmma = {{"wgmma", decodeWgmma}};

}  // namespace

WarpProducts& productsOf(Warp& warp) {
  if (!warp.products) warp.products = std::make_shared<WarpProducts>();
  return *warp.products;
}

bool abandonWarpgroups(Execution& execution, Cluster& cluster) {
  bool any = false;
  for (const auto& block : cluster.blocks) {
    for (Warp& warp : block->warps) {
      if (warp.lanesIn(Group::State::AtWarpgroup) == 0) continue;
      giveUpOnWarpgroup(execution, *block, warp,
                        laggardOf(*block, warp, productsOf(warp).committed).value());
      warp.wake(Group::State::AtWarpgroup);
      any = true;
    }
  }
  return any;
}

}  // namespace gridstride::device
