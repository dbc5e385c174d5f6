// The contract with the simulator. What each form computes is held to the hardware's answers in
// grader/tests/differential.
#include "device/ops/operation.h"

#include <gmock/gmock.h>

#include <cfenv>
#include <random>

#include "device/ops/lanes.h"
#include "device/ops/table.h"
#include "device/ptx/parser.h"

namespace gridstride::ops {
namespace {

using ptx::Type;
using testing::ElementsAre;

ptx::Instruction instruction(const std::string& text) {
  return ptx::parse(".entry k() {" + text + ";}").functions.at(0).body.at(0);
}

Operation operation(const std::string& text) {
  const std::optional<Operation> found = findOperation(instruction(text));
  if (!found) throw std::invalid_argument(text);
  return *found;
}

// For 32-bit operands. Only lane 5 is active, and the others hold junk.
std::uint32_t compute(const std::string& text, const std::vector<std::uint32_t>& inputs) {
  const Operation found = operation(text);
  std::vector<Plane> planes(inputs.size());
  std::vector<const Plane*> in;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    planes[k].lane.fill(k == 0 ? 0x8000'0000 : 0xffff'ffff);
    planes[k].lane[5] = inputs[k];
    in.push_back(&planes[k]);
  }
  std::array<Plane, 2> out{};
  found.compute(in.data(), out.data(), 1 << 5, found.flags);
  EXPECT_THAT(out[1].lane, testing::Each(0)) << text << " writes past its output";
  return out[0].lane[5];
}

U32 twice(U32 a) { return 2 * a; }
constexpr Row kNovelRows[] = {{"twice.novel", "t=t", k32, everyLane<twice>}};

TEST(Operation, ANewOpcodeNeedsOnlyItsOwnFile) {
  static const Registered kTable{kNovelRows};
  EXPECT_EQ(compute("twice.novel.u32 d, a", {21}), 42U);
  EXPECT_FALSE(findOperation(instruction("twice.u32 d, a")));
}

TEST(Operation, DescribesItsOperands) {
  EXPECT_THAT(operation("mad.wide.s32 d, a, b, c").inputs,
              ElementsAre(Type::S32, Type::S32, Type::S64));
  EXPECT_THAT(operation("shl.b64 d, a, b").inputs, ElementsAre(Type::B64, Type::U32));
  EXPECT_THAT(operation("cvt.rn.f16.f32 d, a").outputs, ElementsAre(Type::F16));
  const Operation pair = operation("setp.lt.and.f32 p|q, a, b, !c");
  EXPECT_THAT(pair.outputs, ElementsAre(Type::Pred, Type::Pred));
  EXPECT_THAT(pair.inputs, ElementsAre(Type::F32, Type::F32, Type::Pred));
}

TEST(Operation, DescribesCarriesMovedBitsAndFlops) {
  EXPECT_TRUE(operation("add.cc.u32 d, a, b").writesCarry);
  EXPECT_FALSE(operation("add.cc.u32 d, a, b").readsCarry);
  EXPECT_TRUE(operation("madc.hi.u64 d, a, b, c").readsCarry);
  EXPECT_FALSE(operation("madc.hi.u64 d, a, b, c").writesCarry);
  EXPECT_EQ(operation("selp.b32 d, a, b, p").movedInputs, 0b011);
  EXPECT_EQ(operation("cvt.u32.u16 d, a").movedInputs, 1);
  EXPECT_EQ(operation("cvt.sat.u16.u32 d, a").movedInputs, 0);
  EXPECT_EQ(operation("fma.rn.f32 d, a, b, c").flops, 2);
  EXPECT_EQ(operation("fma.rn.f16x2 d, a, b, c").flops, 4);
  EXPECT_EQ(operation("add.s32 d, a, b").flops, 0);
}

TEST(Operation, RefusesWhatItDoesNotUnderstand) {
  for (const char* text :
       {"mov.b32 d, a", "add.s8x4 d, a, b", "add.fancy.s32 d, a, b", "add.ftz.s32 d, a, b",
        "add.s32 d, a", "add.s32 p|q, a, b", "mul.s32 d, a, b", "max.f32 d, a, b, c", "add d, a, b",
        "cvt.rna.e2m1x2.f32 d, a, b", "vadd.s32.u32.u32.add d, a, b, c"}) {
    EXPECT_FALSE(findOperation(instruction(text))) << text;
  }
  EXPECT_EQ(findAtomic(instruction("atom.global.and.f32 d, [a], b")), nullptr);
  EXPECT_EQ(findAtomic(instruction("atom.global.min.f32 d, [a], b")), nullptr);
}

TEST(Operation, ModifiersMayComeInAnyOrder) {
  EXPECT_EQ(operation("fma.ftz.sat.rm.f32 d, a, b, c").flags,
            operation("fma.rm.f32.ftz.sat d, a, b, c").flags);
  EXPECT_EQ(findAtomic(instruction("atom.add.relaxed.gpu.s32 d, [a], b")),
            findAtomic(instruction("red.shared.add.u32 [a], b")));
}

TEST(Operation, NarrowValuesIgnoreAndClearTheBitsAboveThem) {
  EXPECT_EQ(compute("add.s16 d, a, b", {0x1234'ffff, 0x5678'ffff}), 0xfffeU);
  EXPECT_EQ(compute("shr.u16 d, a, b", {0xffff'8000, 4}), 0x0800U);
  EXPECT_EQ(compute("cvt.s8.s32 d, a", {0xffff'ff80}), 0x80U);
  EXPECT_EQ(compute("neg.f16 d, a", {0xffff'3c00}), 0xbc00U);
  EXPECT_EQ(compute("setp.eq.b16 p, a, b", {0x1'0007, 0x2'0007}), 0xffff'ffffU);
}

TEST(Operation, DivisionAgreesWithTheHostsNextToWholeQuotients) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    const std::uint32_t b = (random() >> round % 31) | 2;
    const std::uint32_t a = static_cast<std::uint32_t>(random()) / b * b - round % 2;
    EXPECT_EQ(compute("div.u32 d, a, b", {a, b}), a / b);
    EXPECT_EQ(static_cast<std::int32_t>(compute("rem.s32 d, a, b", {a, b})),
              std::int64_t{static_cast<std::int32_t>(a)} % static_cast<std::int32_t>(b));
  }
}

TEST(Operation, ARoundingDirectionDoesNotOutlastItsInstruction) {
  EXPECT_EQ(compute("add.rp.f32 d, a, b", {0x3f80'0000, 1}), 0x3f80'0001U);
  EXPECT_EQ(std::fegetround(), FE_TONEAREST);
}

}  // namespace
}  // namespace gridstride::ops
