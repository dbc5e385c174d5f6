// Mistakes with a cluster's barrier, and with the ranks of its blocks.
#include <set>

#include "device/checks/check.h"
#include "device/engine/shared_layout.h"

namespace gridstride::device {
namespace {

class ClusterCheck final : public Check {
 public:
  using Check::Check;

  void onClusterMistake(const Culprit& culprit, ClusterMistake mistake, unsigned rank) override {
    if (!reported_.emplace(culprit.site, mistake).second) return;
    Finding& finding =
        add({.code = Code::DivergentBarrier,
             .where = culprit.site->where,
             .thread = culprit.thread,
             .details = {msg("thread.did-it", {{"thread", nameOf(culprit.thread, shape())}})},
             .advice = msg("cluster.advice.pairs")});
    const std::uint64_t blocks = Clusters(context_.kernel, shape()).size().count();
    switch (mistake) {
      case ClusterMistake::ArrivesTwice: finding.message = msg("cluster.arrives-twice"); return;
      case ClusterMistake::WaitsUnarrived: finding.message = msg("cluster.waits-unarrived"); return;
      case ClusterMistake::MapsOtherMemory:
        finding.code = Code::OutOfBounds;
        finding.message = msg("cluster.maps-other-memory");
        finding.advice = msg("cluster.advice.other-memory");
        return;
      case ClusterMistake::NoSuchBlock:
        finding.code = Code::OutOfBounds;
        finding.message =
            msg("cluster.no-such-block",
                {{"known", rank < SharedLayout::kNoRank}, {"rank", rank}, {"blocks", blocks}});
        finding.advice =
            blocks == 1 ? msg("cluster.advice.no-cluster") : msg("cluster.advice.rank");
    }
  }

 private:
  std::set<std::pair<const Site*, ClusterMistake>> reported_;
};

const Registered<ClusterCheck> kCluster("cluster");

}  // namespace
}  // namespace gridstride::device
