#include "apps/class/records.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "apps/class/submissions/names.h"
#include "base/error.h"
#include "base/hash.h"
#include "judge/report/json.h"

// For a type that has gained fields since it was first stored: a missing key keeps its default.
// nlohmann's own macro for this is newer than Ubuntu 22.04's copy of it.
#define GRIDSTRIDE_STORED_TYPE(Type, ...)                                             \
  inline void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))          \
  }                                                                                   \
  inline void from_json(const nlohmann::json& stored, Type& nlohmann_json_t) {        \
    nlohmann::json nlohmann_json_j = Type{};                                          \
    nlohmann_json_j.update(stored);                                                   \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))        \
  }
#include "base/text.h"

namespace gridstride::submissions {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, state, path, hash, byElimination, drafts, reason)
GRIDSTRIDE_STORED_TYPE(Student, name, id, origin, late, attachment, work, notices, team, aliases,
                       status, submitted, extension, batch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Roster, origin, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Intake, students, notices)

}  // namespace gridstride::submissions

namespace gridstride::course {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HandPoints, name, points)

}  // namespace gridstride::course

namespace gridstride::classroom {

GRIDSTRIDE_STORED_TYPE(LessonInfo, name, title, maxScore, fingerprint, given, byHand)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, title, lessons, lessonsNamed, otherLessons, intake)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, index, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShardRecord, shard, plan, failures)
GRIDSTRIDE_STORED_TYPE(RecordedMark, cell, fileHash, fingerprint, overridden, byHand, penalty)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MarksRecord, marks, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeptWork, work, late)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeptStudent, student, work)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RosterRecord, roster, files, gradeDrafts)

namespace {

constexpr int kFormat = 1;
constexpr std::size_t kMostShards = 1000;

std::string textOf(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void write(const fs::path& file, nlohmann::json json) {
  json["format"] = kFormat;
  writeFileDurably(file, textOf(json));
}

[[noreturn]] void reject(const fs::path& file) {
  throw Error(
      fmt::format("{} is damaged, or from another version of the grader. Delete it and run "
                  "again with the whole download and the gradebook; no mark is lost.",
                  file.string()));
}

template <typename Record>
Record read(const fs::path& file) {
  try {
    const nlohmann::json json = nlohmann::json::parse(readFile(file));
    if (json.at("format") != kFormat) reject(file);
    return json.get<Record>();
  } catch (const nlohmann::json::exception&) {
    reject(file);
  }
}

bool isValid(const Shard& shard) {
  return shard.index >= 1 && shard.index <= shard.count && shard.count <= kMostShards;
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  const std::vector<std::string_view> numbers = splitAt(text, '/');
  if (numbers.size() == 2 && std::ranges::all_of(numbers, submissions::isDigits)) {
    const auto number = [&](int i) {
      return std::strtoul(std::string(numbers[i]).c_str(), nullptr, 10);
    };
    if (const Shard shard{number(0), number(1)}; isValid(shard)) return shard;
  }
  throw Error(
      fmt::format("--shard {} is not I/N, such as 2/8: I runs from 1 to N, and N is at most {}",
                  text, kMostShards));
}

std::string Shard::text() const { return fmt::format("{}/{}", index, count); }

void writeShardRecord(const fs::path& file, const ShardRecord& record) { write(file, record); }

ShardRecord readShardRecord(const fs::path& file) {
  auto record = read<ShardRecord>(file);
  const auto isWhole = [&](const submissions::Student& student) {
    return student.work.size() == record.plan.lessons.size();
  };
  if (!isValid(record.shard) || !std::ranges::all_of(record.plan.intake.students, isWhole))
    reject(file);
  return record;
}

std::string planHash(const Plan& plan) { return sha256(textOf(plan)); }

void writeMarksRecord(const fs::path& file, const MarksRecord& record) { write(file, record); }

MarksRecord readMarksRecord(const fs::path& file) {
  return fs::exists(file) ? read<MarksRecord>(file) : MarksRecord{};
}

// Both ways a student at a time: as one tree of JSON, a large class would double the run's memory.
void writeSubmissionsRecord(const fs::path& file, const SubmissionsRecord& record) {
  std::string text =
      fmt::format(R"({{"format":{},"batches":{},"students":[)", kFormat, record.batches);
  for (const auto& [id, kept] : record.students)
    text += (text.back() == '[' ? "\n" : ",\n") + textOf(kept);
  writeFileDurably(file, text += "]}\n");
}

SubmissionsRecord readSubmissionsRecord(const fs::path& file) try {
  using Json = nlohmann::json;
  SubmissionsRecord record;
  if (!fs::exists(file)) return record;
  const Json rest =
      Json::parse(readFile(file), [&](int depth, Json::parse_event_t event, Json& json) {
        if (depth != 2 || event != Json::parse_event_t::object_end) return true;
        json.get_to(record.students[json.at("student").at("id").get<std::string>()]);
        return false;
      });
  if (rest.at("format") != kFormat) reject(file);
  record.batches = rest.at("batches");
  return record;
} catch (const nlohmann::json::exception&) {
  reject(file);
}

void writeRosterRecord(const fs::path& file, const RosterRecord& record) { write(file, record); }

RosterRecord readRosterRecord(const fs::path& file) {
  return fs::exists(file) ? read<RosterRecord>(file) : RosterRecord{};
}

}  // namespace gridstride::classroom
