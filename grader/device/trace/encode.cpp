#include "device/trace/encode.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "device/trace/recorder.h"

namespace gridstride::trace {
namespace {

using nlohmann::json;

// Long lists of numbers are strings of rows, with a space between numbers and a semicolon after
// each row, which are several times quicker to write than JSON arrays.
void appendRow(std::string& text, std::span<const std::int64_t> numbers) {
  for (const std::int64_t number : numbers) text.append(std::to_string(number)).push_back(' ');
  text.back() = ';';
}

template <class... Numbers>
std::vector<std::int64_t> row(Numbers... numbers) {
  return {static_cast<std::int64_t>(numbers)...};
}

std::string encodeRuns(const std::vector<Run>& runs) {
  std::string text;
  for (const Run& run : runs) appendRow(text, row(run.first, run.count, run.marks));
  return text;
}

// The active lanes' offsets as pairs of a step and how often it is taken, starting from 0.
void appendOffsets(std::vector<std::int64_t>& numbers, const Event& event) {
  const std::size_t start = numbers.size();
  std::int64_t previous = 0;
  device::forEachLane(event.lanes, [&](int lane) {
    const std::int64_t step = event.offsets[lane] - previous;
    previous += step;
    if (numbers.size() > start && numbers[numbers.size() - 2] == step) {
      ++numbers.back();
    } else {
      numbers.insert(numbers.end(), {step, 1});
    }
  });
}

std::string encodeEvents(const Selection& selection) {
  std::string text;
  for (const auto& [block, events] : selection.blocks) {
    for (const Event* event : events) {
      if (event->isBarrier) continue;
      auto numbers = row(block, event->warp.firstThread, event->site, event->kind, event->buffer,
                         event->bytes, event->cost, event->idealCost, event->lanes);
      appendOffsets(numbers, *event);
      appendRow(text, numbers);
    }
  }
  return text;
}

std::string encodeStrays(const std::vector<Stray>& strays) {
  std::string text;
  for (const Stray& stray : strays) {
    appendRow(text, row(stray.block, stray.thread, stray.site, stray.kind, stray.reason,
                        stray.buffer, stray.offset));
  }
  return text;
}

json triple(const auto& xyz) { return json::array({xyz.x, xyz.y, xyz.z}); }

const char* spaceOf(device::MemoryKind kind) {
  switch (kind) {
    case device::MemoryKind::Shared: return "shared";
    case device::MemoryKind::Constant: return "constant";
    default: return "global";
  }
}

// A verdict is about a buffer's final contents, so it goes with the last launch that wrote the
// buffer or, if none did, the last that was given it.
const LaunchRecord* judgedLaunch(const CaseRecord& record, BufferId id) {
  const LaunchRecord *given = nullptr, *wrote = nullptr;
  for (const LaunchRecord& launch : record.launches) {
    const auto buffer = std::ranges::find(launch.buffers, id, &BufferRecord::id);
    if (buffer == launch.buffers.end()) continue;
    given = &launch;
    if (std::ranges::any_of(
            buffer->runs, [](const Run& run) { return (run.marks & (kWritten | kAtomic)) != 0; })) {
      wrote = &launch;
    }
  }
  return wrote != nullptr ? wrote : given;
}

json encodeBuffer(const BufferRecord& buffer, const LaunchRecord& launch,
                  const CaseRecord& record) {
  const auto found = record.verdicts.find(buffer.id);
  Verdict verdict = found != record.verdicts.end() ? found->second : Verdict{};
  const std::uint64_t columns = verdict.facts.columns != 0 ? verdict.facts.columns : buffer.columns;
  if (judgedLaunch(record, buffer.id) != &launch) verdict = {};

  json values = json::array();
  for (const WrongElement& value : verdict.values) {
    values.push_back(json::array({value.index, value.actual, value.expected}));
  }
  return {{"name", buffer.name.text()},
          {"isNamed", buffer.isNamed},
          {"type", buffer.type},
          {"space", spaceOf(buffer.kind)},
          {"bytes", buffer.size},
          {"elementSize", buffer.elementSize},
          {"alignment", device::bitsOf(buffer.id.first) % 128},
          {"columns", columns},
          {"output", verdict.facts.output},
          {"summarised", buffer.summarised},
          {"runs", encodeRuns(buffer.runs)},
          {"wrong", encodeRuns(verdict.wrong)},
          {"values", values}};
}

json encodeSide(const Collision::Side& side) {
  const auto siteOf = [](const Event* event) { return event ? json(event->site) : json(); };
  return {{"block", side.who.block},
          {"thread", side.who.thread},
          {"site", side.access->site},
          {"kind", side.access->kind},
          {"barrierBefore", siteOf(side.barrierBefore)},
          {"barrierAfter", siteOf(side.barrierAfter)}};
}

json encodeRace(const Collision& race) {
  return {{"buffer", race.first.access->buffer},
          {"offset", race.offset},
          {"sides", json::array({encodeSide(race.first), encodeSide(race.second)})}};
}

json encodeLaunch(const LaunchRecord& launch, const CaseRecord& record,
                  const Selection& selection) {
  json sites = json::array(), buffers = json::array(), races = json::array();
  for (const SourceLine& site : launch.sites) {
    sites.push_back({{"file", site.file}, {"line", site.line}});
  }
  for (const BufferRecord& buffer : launch.buffers) {
    buffers.push_back(encodeBuffer(buffer, launch, record));
  }
  for (const Finding& finding : launch.findings) {
    if (const auto race = findCollision(launch, finding)) races.push_back(encodeRace(*race));
  }
  return {{"number", launch.number},
          {"kernel", launch.kernel},
          {"shape", launch.shape.toString()},
          {"grid", triple(launch.shape.grid)},
          {"block", triple(launch.shape.block)},
          {"completed", launch.completed},
          {"sites", sites},
          {"buffers", buffers},
          {"events", encodeEvents(selection)},
          {"gaps", encodeRuns(selection.gaps)},
          {"strays", encodeStrays(launch.strays)},
          {"strayCount", launch.strayCount},
          {"races", races}};
}

json encodeFinding(const Finding& finding, const CaseRecord& record) {
  json encoded = {{"code", toString(finding.code)},
                  {"message", finding.message.text()},
                  {"line", finding.where.line}};
  if (finding.thread) {
    encoded["block"] = triple(finding.thread->block);
    encoded["thread"] = triple(finding.thread->thread);
  }
  const auto isSame = [&](const Finding& own) {
    return own.code == finding.code && own.where == finding.where;
  };
  const auto maker = std::ranges::find_if(record.launches, [&](const LaunchRecord& launch) {
    return std::ranges::any_of(launch.findings, isSame);
  });
  if (maker != record.launches.end()) encoded["launch"] = maker - record.launches.begin();
  return encoded;
}

}  // namespace

std::string Recorder::toJson(std::span<const Finding> findings) const {
  json encoded = {{"launchCount", record_.launchCount},
                  {"launches", json::array()},
                  {"findings", json::array()}};
  for (const LaunchRecord& launch : record_.launches) {
    const std::size_t budget = limits_.writtenEvents / record_.launches.size();
    encoded["launches"].push_back(
        encodeLaunch(launch, record_, select(launch, record_, findings, budget)));
  }
  for (const Finding& finding : findings) {
    encoded["findings"].push_back(encodeFinding(finding, record_));
  }
  return encoded.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace gridstride::trace
