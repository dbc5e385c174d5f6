#include "device/engine/register_watch.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <variant>

#include "device/engine/steps/whole_warp.h"

namespace gridstride::device {

std::vector<RegisterWatch::Tag>& RegisterWatch::tagsOf(const Frame& frame) {
  if (std::exchange(latestFrame_, &frame) != &frame) {
    latestPlanes_ = &planes_.try_emplace(&frame, frame.routine.masks.size()).first->second;
  }
  return *latestPlanes_;
}

// What has no tag is a constant, so its copy is a new value.
RegisterWatch::Tag RegisterWatch::copyOf(const Tag& tag) {
  return tag.value == 0 && tag.product == 0 ? Tag{++values_} : tag;
}

void RegisterWatch::follow(Cursor& cursor, LaneMask active) {
  const Frame& frame = cursor.frame;
  if (cursor.pc == 1 && frame.caller != nullptr) {
    const Meaning& made = frame.caller->routine.meanings[frame.returnPc - 1];
    if (const auto* call = std::get_if<meaning::Call>(&made)) {
      pass(frame, frame.routine.parameters, *frame.caller, call->arguments);
    }
  }
  const Meaning& meaning = frame.routine.meanings[cursor.pc - 1];
  if (const auto* move = std::get_if<meaning::Move>(&meaning)) {
    std::vector<Tag>& tags = tagsOf(frame);
    for (unsigned k = 0; k < move->planes; ++k) tags[move->to + k] = copyOf(tags[move->from + k]);
  } else if (const auto* access = std::get_if<meaning::Transfer>(&meaning)) {
    transfer(cursor, *access, std::countr_zero(active));
  } else if (const auto* computation = std::get_if<meaning::Compute>(&meaning)) {
    compute(cursor, *computation);
  } else if (const auto* collective = std::get_if<meaning::Collective>(&meaning)) {
    compute(cursor, collective->exchange);
  } else if (const auto* whole = std::get_if<meaning::WholeWarp>(&meaning)) {
    if (cursor.step().tensor.sharedBytes == 0) compute(cursor, whole->exchange);
  } else if (std::holds_alternative<meaning::Return>(meaning) && frame.caller != nullptr) {
    pass(*frame.caller, *frame.resultsTo, frame, frame.routine.results);
    leave(frame);
  }
}

void RegisterWatch::pass(const Frame& to, const std::vector<Planes>& targets, const Frame& from,
                         const std::vector<Planes>& sources) {
  std::vector<Tag>&theirs = tagsOf(from), &ours = tagsOf(to);
  for (std::size_t k = 0; k < std::min(targets.size(), sources.size()); ++k) {
    std::copy_n(&theirs[sources[k].first], std::min(targets[k].count, sources[k].count),
                &ours[targets[k].first]);
  }
}

void RegisterWatch::compute(Cursor& cursor, const meaning::Compute& computation) {
  std::vector<Tag>& tags = tagsOf(cursor.frame);
  Tag result{++values_};
  for (const Reg input : computation.inputs) {
    if (!isInFlight(tags[input])) continue;
    if (computation.spelling == "field") {
      result = tags[input];
    } else {
      reportSums(cursor, tags[input], false);
    }
  }
  for (const Reg output : computation.outputs) tags[output] = result;
}

void RegisterWatch::transfer(Cursor& cursor, const meaning::Transfer& transfer, int lane) {
  std::vector<Tag>& tags = tagsOf(cursor.frame);
  const Pointer& pointer = transfer.pointer;
  const std::uint64_t address =
      pointer.shared ? 0 : cursor.registers.wide(pointer.base, lane) + pointer.offset;
  const bool local = isLocal(Address{address});
  const auto wordOf = [&](std::size_t k, std::size_t count) -> Tag& {
    return words_[(address + k * transfer.bytes / count) / 4];
  };
  for (std::size_t k = 0; k < transfer.stored.size(); ++k) {
    const Tag& tag = tags[transfer.stored[k]];
    if (!local) {
      if (isInFlight(tag)) reportSums(cursor, tag, false);
      continue;
    }
    Tag& word = wordOf(k, transfer.stored.size());
    if (isInFlight(word) && !isInFlight(tag)) reportSums(cursor, word, true);
    word = copyOf(tag);
  }
  for (std::size_t k = 0; k < transfer.loaded.size(); ++k) {
    tags[transfer.loaded[k]] = local ? wordOf(k, transfer.loaded.size()) : Tag{++values_};
  }
}

// The next call's variables are new ones, which the compiler may give other registers.
void RegisterWatch::leave(const Frame& frame) {
  std::erase_if(factors_, [&](const Factor& factor) { return factor.frame == &frame; });
  for (const auto& local : frame.locals) {
    for (std::uint64_t at = 0; at < local->size(); at += 4) {
      const auto word = words_.find((bitsOf(local->base()) + at) / 4);
      if (word != words_.end()) word->second = {};
    }
  }
}

void RegisterWatch::hold(const Frame& frame, std::uint64_t product, std::uint64_t value) {
  Factor factor{product, value};
  std::vector<Address> addresses;
  for (const auto& [word, tag] : words_) {
    if (tag.value != value) continue;
    factor.homes.push_back(&tag);
    addresses.push_back(Address{4 * word});
  }
  for (const Frame* outer = &frame; outer != nullptr; outer = outer->caller) {
    const std::vector<Tag>& tags = tagsOf(*outer);
    const std::size_t known = factor.homes.size();
    for (const auto& [reg, name] : outer->routine.names) {
      if (tags[reg].value == value) factor.homes.push_back(&tags[reg]);
    }
    const auto isHome = [&](const auto& local) {
      return std::ranges::any_of(addresses, [&](Address at) { return local->contains(at, 1); });
    };
    if (factor.homes.size() != known || std::ranges::any_of(outer->locals, isHome)) {
      factor.frame = outer;
    }
  }
  if (!factor.homes.empty()) factors_.push_back(std::move(factor));
}

void RegisterWatch::start(Cursor& cursor, std::uint64_t product, std::span<const Reg> a,
                          std::span<const Reg> sums, bool adds) {
  const Step& step = cursor.step();
  std::vector<Tag>& tags = tagsOf(cursor.frame);
  std::uint64_t newest = 1;
  for (const Reg reg : a) {
    if (isInFlight(tags[reg])) reportSums(cursor, tags[reg], false);
    if (tags[reg].value != 0) hold(cursor.frame, product, tags[reg].value);
    newest = std::max(newest, tags[reg].value);
  }
  for (const Reg reg : sums) {
    if (adds) newest = std::max(newest, tags[reg].value);
    tags[reg] = {.product = product};
  }
  started_.push_back({&cursor.siteOf(step), step.instruction});
  if (newest <= fencedUpTo_) return;
  reportTensorMistake(cursor, step, 0, {.kind = TensorMistake::Kind::NoFence, .tolerated = true});
}

void RegisterWatch::commit(Cursor& cursor) {
  const std::uint64_t latest = landed_ + started_.size();
  reportLostFactors(cursor, committed_, latest);
  committed_ = latest;
}

void RegisterWatch::land(Cursor& cursor, std::uint64_t product) {
  reportLostFactors(cursor, landed_, product);
  std::erase_if(factors_, [&](const Factor& factor) { return factor.product <= product; });
  for (; landed_ < product && !started_.empty(); ++landed_) started_.pop_front();
}

void RegisterWatch::reportSums(Cursor& cursor, const Tag& tag, bool overwritten) const {
  using enum TensorMistake::Kind;
  reportTensorMistake(cursor, cursor.step(), std::countr_zero(cursor.lanes),
                      {.kind = overwritten ? SumsOverwritten : SumsUsed,
                       .value = tag.product <= committed_,
                       .other = started_[tag.product - landed_ - 1].site});
}

// Within one group, it is most likely a loop that the compiler unrolls.
void RegisterWatch::reportLostFactors(Cursor& cursor, std::uint64_t after, std::uint64_t upTo) {
  std::erase_if(factors_, [&](const Factor& factor) {
    const auto keeps = [&](const Tag* home) { return home->value == factor.value; };
    if (factor.product <= after || factor.product > upTo ||
        std::ranges::any_of(factor.homes, keeps)) {
      return false;
    }
    const Started& product = started_[factor.product - landed_ - 1];
    cursor.execution.notify(&Observer::onTensorMistake,
                            TensorMistake{.kind = TensorMistake::Kind::FactorsOverwritten,
                                          .culprit = {product.site, cursor.threadOf(0)},
                                          .instruction = product.instruction,
                                          .other = &cursor.siteOf(cursor.step()),
                                          .tolerated = factor.product > committed_});
    return true;
  });
}

}  // namespace gridstride::device
