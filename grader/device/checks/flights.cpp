#include "device/checks/flights.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace gridstride::device {
namespace {

// An older operation on global memory counts only as an access that its thread made at the issue.
constexpr std::size_t kMostInGlobal = 256;

LaneMask threadsOf(const Access& access) {
  const int sole = access.soleLane();
  return sole < 0 ? access.lanes : laneBit(sole);
}

std::uint32_t wordStoredBy(const Access& access, int lane, std::uint64_t word) {
  return access.values[word - access.offsets[lane] / 4]->lane[lane];
}

// Threads may copy one same value to one place, as they may store it.
bool copiesWhatIsThere(const Access& access, int lane, std::uint64_t word) {
  if (access.terms.flight == nullptr || access.values == nullptr) return false;
  const std::uint32_t value = wordStoredBy(access, lane, word);
  return std::memcmp(&access.allocation.bytes()[4 * word], &value, sizeof value) == 0;
}

bool canOverlap(AccessKind a, AccessKind b) { return a == b && a != AccessKind::Write; }

}  // namespace

void Flights::Shadow::set(std::uint32_t& cell, std::uint32_t value) {
  if (value != 0) ++landings[value / kWarpSize]->words;
  const std::uint32_t old = std::exchange(cell, value) / kWarpSize;
  if (old == 0 || --landings[old]->words != 0) return;
  landings[old].reset();
  unused.push_back(old);
}

Flights::Shadow* Flights::shadowOf(const Access& access) {
  if (access.terms.flight != nullptr) return &shadows_[&access.allocation];
  const auto found = shadows_.find(&access.allocation);
  return found != shadows_.end() ? &found->second : nullptr;
}

void Flights::check(const Access& access) {
  const Flight* flight = access.terms.flight;
  if (flight != nullptr && std::exchange(flight_, flight->number) != flight->number)
    issued_.clear();
  if (access.allocation.kind() != MemoryKind::Shared) {
    const auto block = blocks_.find(access.warp.block);
    if (block != blocks_.end()) checkGlobal(access, block->second);
    if (flight != nullptr) enterGlobal(access);
    return;
  }
  Shadow* shadow = shadowOf(access);
  if (shadow == nullptr) return;
  const std::size_t planes = access.kind == AccessKind::Read ? 1 : shadow->planes.size();
  for (std::size_t plane = 0; plane < planes; ++plane) {
    std::vector<std::uint32_t>& cells = shadow->planes[plane];
    if (cells.empty()) continue;
    checkShared(access, *shadow, plane);
    // What comes after this write comes after those operations too.
    if (access.kind != AccessKind::Write || (plane == 0 && flight != nullptr)) continue;
    forEachWordOf(access, [&](int /*piece*/, std::uint64_t word) { shadow->set(cells[word], 0); });
  }
  if (flight != nullptr) enterShared(access, *shadow);
  if (!order_.anyMbarrier()) return;
  if (flight != nullptr && access.kind != AccessKind::Read) {
    shadow->reads.overwrite(access, order_, reports_);
  } else if (flight == nullptr && access.kind == AccessKind::Read &&
             access.allocation.owner == access.warp.block) {
    shadow->reads.note(access, order_.timesOf(access.warp.block).first);
  }
}

void Flights::checkShared(const Access& access, Shadow& shadow, std::size_t plane) {
  const std::uint32_t* cells = shadow.planes[plane].data();
  std::uint32_t cleared = 0;
  forEachWordOf(access, [&](int piece, std::uint64_t word) {
    const std::uint32_t number = cells[word] / kWarpSize;
    if (number == cleared || number == 0) return;
    if (plane == 0 && copiesWhatIsThere(access, piece, word)) return;
    const std::uint64_t offset = std::max(4 * word, access.offsets[piece]);
    if (checkPiece(access, piece, offset, *shadow.landings[number], cells[word] % kWarpSize))
      cleared = number;
  });
}

void Flights::checkGlobal(const Access& access, BlockFlights& block) {
  const auto written = block.written.find(&access.allocation);
  if (written == block.written.end() || (!written->second && access.kind == AccessKind::Read))
    return;
  const auto [lowest, highest] = std::minmax_element(access.offsets, access.offsets + kWarpSize);
  for (const std::shared_ptr<Landing>& landing : block.inGlobal) {
    if (landing->allocation != &access.allocation || *lowest >= landing->highest ||
        *highest + access.bytes <= landing->lowest || canOverlap(landing->kind, access.kind) ||
        isIssuing(access, *landing) ||
        (threadsOf(access) & ~landing->followers(order_, access.warp)) == 0) {
      continue;
    }
    for (const Landing::Span& span : landing->spans) {
      if (*lowest >= span.end || *highest + access.bytes <= span.begin) continue;
      forEachLane(access.lanes, [&](int piece) {
        const std::uint64_t first = access.offsets[piece];
        if (first >= span.end || first + access.bytes <= span.begin) return;
        checkPiece(access, piece, std::max(first, span.begin), *landing, span.lane);
      });
    }
  }
}

bool Flights::isIssuing(const Access& access, const Landing& landing) const {
  return access.terms.flight != nullptr && std::ranges::any_of(issued_, [&](const Issued& own) {
           return own.landing.get() == &landing;
         });
}

bool Flights::checkPiece(const Access& access, int piece, std::uint64_t offset, Landing& landing,
                         int part) {
  const LaneMask followers = landing.followers(order_, access.warp);
  if ((threadsOf(access) & ~followers) == 0 || canOverlap(landing.kind, access.kind) ||
      isIssuing(access, landing) ||
      reports_.isSettled(access.site, *landing.site, access.allocation)) {
    return true;
  }
  const int lane = access.laneOf(piece);
  if ((followers & laneBit(lane)) == 0 && !landing.precedes(order_, part, access.warp, lane)) {
    // A thread that cannot know of a refill wants what was there before it.
    const bool unaware =
        landing.refills && landing.milestones.empty() && access.kind == AccessKind::Read &&
        !order_.precedes(keyOf(landing.warp) + part, landing.issued, access.warp, lane);
    unaware && (landing.awaited & laneBit(part)) == 0
        ? reports_.addOvertaken(access, lane, offset, landing, part)
        : reports_.addBeforeWait(access, lane, offset, landing, part);
  }
  return false;
}

Flights::Issued& Flights::issuedFor(const Access& access) {
  for (Issued& own : issued_) {
    if (own.landing->allocation == &access.allocation && own.landing->kind == access.kind)
      return own;
  }
  const auto landing = std::make_shared<Landing>();
  landing->warp = access.warp;
  landing->lanes = threadsOf(access);
  landing->site = &access.site;
  landing->allocation = &access.allocation;
  landing->kind = access.kind;
  landing->queue = access.terms.flight->queue;
  landing->issued = order_.timesOf(access.warp.block).first;
  enqueue(landing);
  return issued_.emplace_back(Issued{landing});
}

void Flights::enterShared(const Access& access, Shadow& shadow) {
  Issued& own = issuedFor(access);
  if (own.number == 0) {
    if (shadow.unused.empty()) {
      shadow.unused.push_back(shadow.landings.size());
      shadow.landings.emplace_back();
    }
    own.number = shadow.unused.back();
    shadow.unused.pop_back();
    shadow.landings[own.number] = own.landing;
  }
  const bool reads = access.kind == AccessKind::Read;
  std::vector<std::uint32_t>& cells =
      shadow.planes[reads ? 1 + access.warp.firstThread / kWarpgroupThreads : 0];
  cells.resize((access.allocation.size() + 3) / 4);
  Landing& landing = *own.landing;
  forEachWordOf(access, [&](int piece, std::uint64_t word) {
    const std::uint32_t old = cells[word];
    if (old / kWarpSize != own.number) {
      landing.refills = landing.refills || old != 0;
    } else if (access.values != nullptr &&
               wordStoredBy(access, piece, word) != wordStoredBy(access, old % kWarpSize, word)) {
      reports_.addBeforeWait(access, piece, 4 * word, landing, old % kWarpSize);
    }
    shadow.set(cells[word], own.number * kWarpSize + access.laneOf(piece));
  });
}

void Flights::enterGlobal(const Access& access) {
  const std::shared_ptr<Landing> landing = issuedFor(access).landing;
  if (landing->spans.empty()) {
    BlockFlights& block = blocks_[access.warp.block];
    block.written[&access.allocation] |= access.kind != AccessKind::Read;
    block.inGlobal.push_back(landing);
    landing->words = 1;
    landing->spans.reserve(kWarpSize);
    if (block.inGlobal.size() > kMostInGlobal) {
      block.inGlobal.front()->words = 0;
      block.inGlobal.pop_front();
    }
  }
  forEachLane(access.lanes, [&](int piece) {
    const Landing::Span span{access.offsets[piece], access.offsets[piece] + access.bytes,
                             access.laneOf(piece)};
    landing->lowest = std::min(landing->lowest, span.begin);
    landing->highest = std::max(landing->highest, span.end);
    std::vector<Landing::Span>& spans = landing->spans;
    if (!spans.empty() && spans.back().end == span.begin && spans.back().lane == span.lane) {
      spans.back().end = span.end;
    } else {
      spans.push_back(span);
    }
  });
}

void Flights::forget(const Allocation& allocation) { shadows_.erase(&allocation); }

}  // namespace gridstride::device
