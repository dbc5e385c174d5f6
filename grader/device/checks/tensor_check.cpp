// Explains the first break of each of the tensor cores' rules on each line.
#include <bit>
#include <set>
#include <string>
#include <tuple>

#include "device/checks/check.h"
#include "device/engine/tensor_mistake.h"
#include "device/memory/naming.h"

namespace gridstride::device {
namespace {

// As the student wrote it.
std::string callOf(const ptx::Instruction& instruction) {
  if (instruction.opcode == "wmma") {
    return instruction.has("mma") ? "mma_sync" : instruction.modifiers.at(0) + "_matrix_sync";
  }
  const bool family = instruction.opcode == "wgmma" || instruction.opcode == "mma";
  return instruction.opcode + (family ? "." + instruction.modifiers.at(0) : "");
}

Message placeOfTile(const TensorMistake& mistake) {
  if (mistake.allocation == nullptr) return msg("tensor.no-array");
  return elementOf(*mistake.allocation, mistake.address - mistake.allocation->base());
}

class TensorCheck final : public Check {
 public:
  using Check::Check;

  void onTensorMistake(const TensorMistake& mistake) override {
    if (!seen_.emplace(mistake.culprit.site, mistake.kind, mistake.tolerated).second) return;
    Finding& finding = add({.code = Code::MisalignedAccess,
                            .where = mistake.culprit.site->where,
                            .thread = mistake.culprit.thread});
    explain(mistake, callOf(*mistake.instruction), finding);
    if (!mistake.tolerated) return;
    finding.code = Code::Caution;
    if (finding.details.empty()) finding.details = {msg("tensor.tolerated")};
  }

 private:
  void explain(const TensorMistake& mistake, const std::string& call, Finding& finding) const {
    const Message thread = nameOf(mistake.culprit.thread, shape());
    const std::uint64_t past =
        mistake.multiple != 0 ? bitsOf(mistake.address) % mistake.multiple : 0;
    switch (mistake.kind) {
      using enum TensorMistake::Kind;
      case MissingLanes:
        finding.code = Code::DivergentBarrier;
        finding.message =
            msg("tensor.missing-lanes", {{"call", call}, {"count", std::popcount(mistake.value)}});
        finding.advice = msg("tensor.advice.missing-lanes");
        return nameAbsentee(mistake, finding);
      case DifferentTiles:
        finding.code = Code::DivergentBarrier;
        finding.message = msg("tensor.different-tiles", {{"call", call}});
        finding.details = {msg("tensor.unlike-first", {{"thread", thread}})};
        finding.advice = msg("tensor.advice.different-tiles");
        return;
      case WrongSpace:
        finding.code = Code::OutOfBounds;
        finding.message =
            msg("tensor.wrong-space", {{"call", call},
                                       {"place", placeOfTile(mistake)},
                                       {"wmma", mistake.instruction->opcode == "wmma"}});
        finding.advice = msg("tensor.advice.wrong-space");
        return;
      case TileAddress:
        finding.message = msg("tensor.tile-address", {{"call", call},
                                                      {"place", placeOfTile(mistake)},
                                                      {"past", past},
                                                      {"multiple", mistake.multiple}});
        finding.advice = msg("tensor.advice.tile-address");
        return;
      case TileStride:
        finding.message =
            msg("tensor.tile-stride",
                {{"call", call}, {"stride", mistake.value}, {"multiple", mistake.multiple}});
        finding.advice = msg("tensor.advice.tile-stride");
        return;
      case RowAddress:
        finding.message = msg("tensor.row-address",
                              {{"call", call}, {"place", placeOfTile(mistake)}, {"past", past}});
        finding.details = {msg("tensor.row-giver", {{"thread", thread}})};
        finding.advice = msg("tensor.advice.row-address");
        return;
      case MissingWarps:
        finding.code = Code::DivergentBarrier;
        finding.message = msg("tensor.missing-warps", {{"call", call}});
        finding.advice = msg("tensor.advice.missing-warps");
        return nameAbsentee(mistake, finding);
      case DifferentWarps:
        finding.code = Code::DivergentBarrier;
        finding.message = msg("tensor.different-warps", {{"call", call}});
        finding.details = {msg("tensor.unlike-others", {{"thread", thread}})};
        finding.advice = msg("tensor.advice.different-warps");
        return;
      case SumsUsed:
      case SumsOverwritten:
        finding.code = Code::DataRace;
        finding.message = msg("tensor.sums-in-flight", {{"used", mistake.kind == SumsUsed}});
        finding.details = {msg("tensor.not-waited-for", {{"thread", thread},
                                                         {"line", mistake.other->where.line},
                                                         {"committed", mistake.value != 0}})};
        finding.related = {{mistake.other->where, msg("tensor.role.product")}};
        finding.advice = msg("tensor.advice.sums-in-flight");
        return;
      case FactorsOverwritten:
        finding.code = Code::DataRace;
        finding.message = msg("tensor.factors-in-flight");
        finding.details = {mistake.tolerated ? msg("tensor.needs-unrolling")
                                             : msg("tensor.changed-by-wait",
                                                   {{"line", mistake.other->where.line}})};
        finding.advice = msg("tensor.advice.factors-in-flight");
        return;
      case NoFence:
        finding.message = msg("tensor.no-fence");
        finding.advice = msg("tensor.advice.no-fence");
        return;
    }
  }

  void nameAbsentee(const TensorMistake& mistake, Finding& finding) const {
    if (mistake.culprit.thread.thread.z < shape().block.z) {
      finding.details = {
          msg("tensor.absent", {{"thread", nameOf(mistake.culprit.thread, shape())}})};
      return;
    }
    finding.thread.reset();
    finding.details = {
        msg("tensor.short-warp", {{"threads", shape().block.count()},
                                  {"warp", mistake.kind == TensorMistake::Kind::MissingLanes}})};
  }

  std::set<std::tuple<const Site*, TensorMistake::Kind, bool>> seen_;
};

const Registered<TensorCheck> kTensor("tensor");

}  // namespace
}  // namespace gridstride::device
