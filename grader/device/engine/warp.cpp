#include "device/engine/warp.h"

namespace gridstride::device {

bool isBehind(const Group& a, const Group& b) {
  return a.frame->depth != b.frame->depth ? a.frame->depth > b.frame->depth : a.pc < b.pc;
}

bool atSamePlace(const Group& a, const Group& b, const BuildPolicy& policy) {
  const bool copies =
      !policy.keepsLoops() && a.state == b.state && a.place().step().site == b.place().step().site;
  if ((a.pc != b.pc && !copies) || a.frame->depth != b.frame->depth) return false;
  for (const Frame *x = a.frame, *y = b.frame; x != nullptr; x = x->caller, y = y->caller) {
    if (&x->routine != &y->routine || x->returnPc != y->returnPc) return false;
  }
  return true;
}

void Warp::park(const Group& group) {
  for (Group& other : groups) {
    if (other.pc == group.pc && other.frame == group.frame && other.state == group.state) {
      other.lanes |= group.lanes;
      return;
    }
  }
  groups.push_back(group);
}

bool Warp::takeNext(Group& next, Pc& stopAt) {
  Group* best = nullptr;
  for (Group& group : groups) {
    if (group.state == Group::State::Ready && (best == nullptr || isBehind(group, *best))) {
      best = &group;
    }
  }
  if (best == nullptr) return false;
  next = *best;
  *best = groups.back();
  groups.pop_back();
  stopAt = ~Pc{0};
  for (const Group& group : groups) {
    if (group.state == Group::State::Ready && group.frame == next.frame) {
      stopAt = std::min(stopAt, group.pc);
    }
  }
  return true;
}

LaneMask Warp::lanesIn(Group::State state) const {
  LaneMask lanes = 0;
  for (const Group& group : groups) lanes |= group.state == state ? group.lanes : 0;
  return lanes;
}

void Warp::wake(Group::State state, LaneMask lanes) {
  if (groups.size() == 1 && (groups[0].lanes & ~lanes) == 0) {
    if (groups[0].state == state) groups[0].state = Group::State::Ready;
    return;
  }
  for (std::size_t k = groups.size(); k-- > 0;) {
    const Group woken{groups[k].frame, groups[k].pc, groups[k].lanes & lanes};
    if (groups[k].state != state || woken.lanes == 0) continue;
    groups[k].lanes &= ~lanes;
    if (groups[k].lanes == 0) groups.erase(groups.begin() + k);
    park(woken);
  }
}

}  // namespace gridstride::device
