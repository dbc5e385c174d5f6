// Instructions that the lanes of a member mask do together: shuffles, votes and __syncwarp. Lanes
// may come to them from different places, and wait until all of the mask have come to the same
// operation with the same mask.
#include <algorithm>

#include <map>

#include "device/engine/execution.h"
#include "device/engine/steps/families.h"

namespace gridstride::device {
namespace {

// What the lanes that have met put in.
struct Exchange {
  Registers& values;  // two planes
  LaneMask present;
};

// Those of the lanes at one operation whose masks name a live lane that is absent, or has another.
LaneMask unmet(const Plane& masks, LaneMask present, LaneMask alive) {
  LaneMask left = 0;
  for (LaneMask lanes = present; lanes != 0;) {
    const LaneMask mask = masks.lane[std::countr_zero(lanes)];
    LaneMask alike = 0;
    for (int lane = 0; lane < kWarpSize; ++lane)
      alike |= masks.lane[lane] == mask ? kLaneBits[lane] : 0;
    if ((mask & alive & ~(alike & present)) != 0) left |= lanes & alike;
    lanes &= ~alike;
  }
  return left;
}

class Collective : public Step {
 public:
  void run(Cursor& cursor, LaneMask active) const final {
    const Plane& masks = cursor.registers[members];
    if (const LaneMask strangers = active & ~trueLanes(masks); strangers != 0) {
      const int lane = std::countr_zero(strangers);
      cursor.execution.notify(&Observer::onLaneOutsideMask, cursor.culprit(*this, lane), lane,
                              masks.lane[lane]);
    }
    if (unmet(masks, active, cursor.warp.alive) != 0) {
      return cursor.park(active, cursor.pc, Group::State::AtWarpSync);
    }
    const Exchange exchange{cursor.execution.exchange, active};
    offer(cursor, active, exchange);
    take(cursor, active, exchange);
  }

  void offer(Cursor& cursor, LaneMask lanes, const Exchange& exchange) const {
    if (!copies) cursor.require(*this, value, lanes, Use::Branch);
    exchange.values.assign(1, broadcast(0), lanes);
    for (unsigned k = 0; k < value.count; ++k) {
      exchange.values.copy(k, cursor.registers, value.first + k, lanes);
    }
  }

  virtual void take(Cursor& cursor, LaneMask lanes, const Exchange& exchange) const = 0;

  std::string operation;  // as it is spelt
  Reg members = kNoReg;
  Planes value;
  bool copies = false;  // the value is only passed on, so it may be undefined
  Reg result = kNoReg, flag = kNoReg;

 protected:
  LaneMask partnersOf(const Cursor& cursor, int lane, const Exchange& exchange) const {
    return cursor.registers[members].lane[lane] & exchange.present;
  }
};

class WarpBarrier final : public Collective {
 public:
  void take(Cursor& cursor, LaneMask lanes, const Exchange& exchange) const override {
    while (lanes != 0) {
      const int first = std::countr_zero(lanes);
      const LaneMask partners = partnersOf(cursor, first, exchange) | laneBit(first);
      cursor.execution.notify(&Observer::onWarpSync, cursor.warp.id, partners);
      lanes &= ~partners;
    }
  }
};

class Shuffle final : public Collective {
 public:
  enum class Mode : std::uint8_t { Up, Down, Butterfly, Index };

  Shuffle(Mode mode, Reg distance, Reg bounds)
      : mode_(mode), distance_(distance), bounds_(bounds) {}

  void take(Cursor& cursor, LaneMask lanes, const Exchange& exchange) const override {
    Registers& registers = cursor.registers;
    cursor.require(*this, {distance_, 1}, lanes, Use::Address);
    const LaneMask sound = exchange.present & ~exchange.values.undefinedLanes(0);
    const Plane masks = registers[members];
    Plane values, inRange, sources;
    LaneMask undefined = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const int source =
          sourceOf(mode_, lane, registers[distance_].lane[lane], registers[bounds_].lane[lane]);
      inRange.lane[lane] = source >= 0 ? ~0U : 0U;
      sources.lane[lane] = source >= 0 ? source : lane;
      values.lane[lane] = exchange.values[0].lane[sources.lane[lane]];
      undefined |= (~(sound & masks.lane[lane]) >> sources.lane[lane] & 1) << lane;
    }
    registers.assign(result, values, lanes);
    registers.assign(flag, inRange, lanes);
    forEachLane(undefined & lanes, [&](int lane) {
      const int source = sources.lane[lane];
      if ((exchange.present & masks.lane[lane] & laneBit(source)) != 0) {
        return registers.setUndefined(result, lane, exchange.values.undefinedBits(0, source));
      }
      if ((exchange.present & laneBit(source)) == 0) registers[result].lane[lane] = 0;
      const Origin origin{.site = &cursor.siteOf(*this),
                          .offset = sources.lane[lane],
                          .thread = cursor.threadOf(lane),
                          .shuffled = true};
      registers.setUndefined(result, lane, {~0U, origin});
    });
  }

  // Of the value, the distance and the bounds, for when just the `active` lanes take part.
  static void exchange(const Plane* const* in, Plane* __restrict out, LaneMask active,
                       std::uint32_t mode) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const int source =
          sourceOf(static_cast<Mode>(mode), lane, in[1]->lane[lane], in[2]->lane[lane]);
      const int from = source >= 0 ? source : lane;
      out[0].lane[lane] = in[0]->lane[from];
      out[1].lane[lane] = source >= 0 ? ~0U : 0U;
      out[2].lane[lane] = active >> from & 1;
    }
  }

 private:
  // -1 if it is out of range. `bounds` packs a segment mask above a clamp value.
  static int sourceOf(Mode mode, int lane, std::uint32_t distance, std::uint32_t bounds) {
    const int by = distance & 31, segment = bounds >> 8 & 31;
    const int edge = (lane & segment) | (bounds & 31 & ~segment);
    if (mode == Mode::Up) return lane - by >= edge ? lane - by : -1;
    const int source = mode == Mode::Down        ? lane + by
                       : mode == Mode::Butterfly ? lane ^ by
                                                 : (lane & segment) | (by & ~segment);
    return source <= edge ? source : -1;
  }

  Mode mode_;
  Reg distance_, bounds_;
};

// A function of the values of a lane's partners, which are two planes.
using WarpRule = std::uint32_t (*)(const Plane* values, LaneMask partners, int lane);

// Of the values and the member masks: each lane's answer, whether that is other than 0, and truth.
template <WarpRule Rule>
void byRule(const Plane* const* in, Plane* out, LaneMask present, std::uint32_t /*flags*/) {
  forEachLane(present, [&](int lane) {
    out[0].lane[lane] = Rule(in[0], in[1]->lane[lane] & present, lane);
    out[1].lane[lane] = out[0].lane[lane] != 0 ? ~0U : 0U;
    out[2].lane[lane] = ~0U;
  });
}

class WarpFunction final : public Collective {
 public:
  explicit WarpFunction(ops::Compute compute) : compute_(compute) {}

  void take(Cursor& cursor, LaneMask lanes, const Exchange& exchange) const override {
    const std::array<const Plane*, 2> in = {&exchange.values[0], &cursor.registers[members]};
    std::array<Plane, 3> out{};
    compute_(in.data(), out.data(), exchange.present, 0);
    cursor.registers.assign(result, out[0], lanes);
    cursor.registers.assign(flag, out[1], lanes);
  }

 private:
  ops::Compute compute_;
};

std::uint32_t ballot(const Plane* values, LaneMask partners, int /*lane*/) {
  return trueLanes(values[0]) & partners;
}

template <bool IfNone, bool IfSome, bool IfAll>
std::uint32_t vote(const Plane* values, LaneMask partners, int lane) {
  const LaneMask ayes = ballot(values, partners, lane);
  constexpr std::array<bool, 3> kAnswers = {IfNone, IfSome, IfAll};
  return kAnswers[ayes == partners ? 2 : ayes != 0] ? ~0U : 0U;
}

std::uint32_t matchAny(const Plane* values, LaneMask partners, int lane) {
  LaneMask same = 0;
  forEachLane(partners, [&](int other) {
    const bool equal = values[0].lane[other] == values[0].lane[lane] &&
                       values[1].lane[other] == values[1].lane[lane];
    same |= equal ? laneBit(other) : 0;
  });
  return same;
}

std::uint32_t matchAll(const Plane* values, LaneMask partners, int lane) {
  return matchAny(values, partners, lane) == partners ? partners : 0;
}

template <class Value, auto Combine>
std::uint32_t reduce(const Plane* values, LaneMask partners, int lane) {
  auto total = static_cast<Value>(values[0].lane[lane]);
  forEachLane(partners & ~laneBit(lane), [&](int other) {
    total = Combine(total, static_cast<Value>(values[0].lane[other]));
  });
  return total;
}

constexpr auto kLeast = [](auto a, auto b) { return std::min(a, b); };
constexpr auto kGreatest = [](auto a, auto b) { return std::max(a, b); };

template <class Choice>
Choice choose(const ptx::Instruction& instruction,
              std::initializer_list<std::pair<std::string_view, Choice>> choices) {
  for (const auto& [modifier, choice] : choices) {
    if (instruction.has(modifier)) return choice;
  }
  throw Unsupported{};
}

// For the form `op d[|p], value, ..., members`.
template <class Kind, class... Arguments>
Kind& emitCollective(Decoder& decoder, const ptx::Instruction& instruction, ptx::Type type,
                     Arguments... arguments) {
  const auto targets = elementsOf(instruction.operands.at(0));
  if (!instruction.has("sync") || targets.empty() || planesFor(type) > 2) throw Unsupported{};
  const Planes value{decoder.input(instruction.operands.at(1), type), planesFor(type)};
  const Reg members = decoder.input(instruction.operands.back(), ptx::Type::B32);
  decoder.category = Category::Shuffle;
  Kind& step = decoder.emit<Kind>(arguments...);
  step.operation = instruction.spelling();
  step.value = value;
  step.members = members;
  step.result = decoder.output(targets[0], ptx::Type::B32).first;
  step.flag =
      decoder.output(targets.size() > 1 ? targets[1] : ptx::Operand{}, ptx::Type::Pred).first;
  return step;
}

void emitWarpFunction(Decoder& decoder, const ptx::Instruction& instruction, ptx::Type type,
                      ops::Compute compute) {
  const Collective& step = emitCollective<WarpFunction>(decoder, instruction, type, compute);
  const Reg high = step.value.count == 2 ? step.value.first + 1 : decoder.constant(0);
  decoder.describe(meaning::Collective{step.members,
                                       {.compute = compute,
                                        .inputs = {step.value.first, high, step.members},
                                        .outputs = {step.result, step.flag},
                                        .widths = {2, 1}}});
}

void decodeShuffle(Decoder& decoder, const ptx::Instruction& instruction) {
  using enum Shuffle::Mode;
  const auto mode = choose<Shuffle::Mode>(
      instruction, {{"up", Up}, {"down", Down}, {"bfly", Butterfly}, {"idx", Index}});
  const Reg distance = decoder.input(instruction.operands.at(2), ptx::Type::B32);
  const Reg bounds = decoder.input(instruction.operands.at(3), ptx::Type::B32);
  Collective& step =
      emitCollective<Shuffle>(decoder, instruction, ptx::Type::B32, mode, distance, bounds);
  step.copies = true;
  decoder.describe(meaning::Collective{step.members,
                                       {.compute = Shuffle::exchange,
                                        .flags = static_cast<std::uint32_t>(mode),
                                        .inputs = {step.value.first, distance, bounds},
                                        .outputs = {step.result, step.flag},
                                        .widths = {1, 1, 1}}});
}

void decodeVote(Decoder& decoder, const ptx::Instruction& instruction) {
  emitWarpFunction(decoder, instruction, ptx::Type::Pred,
                   choose<ops::Compute>(instruction, {{"ballot", byRule<ballot>},
                                                      {"all", byRule<vote<false, false, true>>},
                                                      {"any", byRule<vote<false, true, true>>},
                                                      {"uni", byRule<vote<true, false, true>>}}));
}

void decodeMatch(Decoder& decoder, const ptx::Instruction& instruction) {
  emitWarpFunction(
      decoder, instruction, typeOf(instruction),
      choose<ops::Compute>(instruction, {{"any", byRule<matchAny>}, {"all", byRule<matchAll>}}));
}

void decodeWarpReduction(Decoder& decoder, const ptx::Instruction& instruction) {
  using Bits = std::uint32_t;
  const ptx::Type type = typeOf(instruction);
  if (type == ptx::Type::F32) throw Unsupported{};
  const bool sign = type == ptx::Type::S32;
  emitWarpFunction(
      decoder, instruction, type,
      choose<ops::Compute>(instruction, {{"add", byRule<reduce<Bits, std::plus<>{}>>},
                                         {"and", byRule<reduce<Bits, std::bit_and<>{}>>},
                                         {"or", byRule<reduce<Bits, std::bit_or<>{}>>},
                                         {"xor", byRule<reduce<Bits, std::bit_xor<>{}>>},
                                         {"min", sign ? &byRule<reduce<std::int32_t, kLeast>>
                                                      : &byRule<reduce<Bits, kLeast>>},
                                         {"max", sign ? &byRule<reduce<std::int32_t, kGreatest>>
                                                      : &byRule<reduce<Bits, kGreatest>>}}));
}

// Of the member masks: the leader's lane, whether that is this one, and truth.
void electLowest(const Plane* const* in, Plane* out, LaneMask present, std::uint32_t /*flags*/) {
  forEachLane(present, [&](int lane) {
    const int leader = std::countr_zero(in[1]->lane[lane] & present);
    out[0].lane[lane] = leader;
    out[1].lane[lane] = leader == lane ? ~0U : 0U;
    out[2].lane[lane] = ~0U;
  });
}

void decodeElection(Decoder& decoder, const ptx::Instruction& instruction) {
  emitWarpFunction(decoder, instruction, ptx::Type::B32, electLowest);
  decoder.routine().steps.back()->category = Category::Other;
}

void decodeActiveMask(Decoder& decoder, const ptx::Instruction& instruction) {
  const Reg to = decoder.output(instruction.operands.at(0), ptx::Type::B32).first;
  decoder.emitStep(Effect::None, [to](Cursor& cursor, LaneMask active) {
    cursor.registers.fill(to, active, active);
  });
}

const Family kCollectives = {{"shfl", decodeShuffle},   {"vote", decodeVote},
                             {"match", decodeMatch},    {"redux", decodeWarpReduction},
                             {"elect", decodeElection}, {"activemask", decodeActiveMask}};

}  // namespace

void releaseWarpSyncs(Execution& execution, Block& block, Warp& warp, bool force) {
  const auto forEachWaiting = [&](LaneMask among, auto visit) {
    for (const Group& group : warp.groups) {
      if (group.state != Group::State::AtWarpSync || (group.lanes & among) == 0) continue;
      Cursor cursor{execution,           block,    warp, *group.frame, group.frame->registers,
                    group.lanes & among, group.pc, 0};
      visit(static_cast<const Collective&>(group.place().step()), cursor);
    }
  };
  LaneMask ready = warp.lanesIn(Group::State::AtWarpSync);
  Plane masks{};
  std::map<std::string_view, LaneMask> byOperation;
  forEachWaiting(force ? 0 : ready, [&](const Collective& step, const Cursor& cursor) {
    blend(masks, cursor.registers[step.members], cursor.lanes);
    byOperation[step.operation] |= cursor.lanes;
  });
  for (const auto& [operation, lanes] : byOperation) ready &= ~unmet(masks, lanes, warp.alive);

  const Exchange exchange{execution.exchange, ready};
  forEachWaiting(ready,
                 [&](const Collective& step, Cursor& at) { step.offer(at, at.lanes, exchange); });
  forEachWaiting(ready,
                 [&](const Collective& step, Cursor& at) { step.take(at, at.lanes, exchange); });
  warp.wake(Group::State::AtWarpSync, ready);
}

void decodeWarpBarrier(Decoder& decoder, const ptx::Instruction& instruction) {
  const Reg members = decoder.input(instruction.operands.at(0), ptx::Type::B32);
  decoder.emit<WarpBarrier>().members = members;
  decoder.describe(meaning::Collective{members});
}

}  // namespace gridstride::device
