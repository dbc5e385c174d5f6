#include "judge/report/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "device/counters/counters.h"

// Each type lists its fields once, in a `fields` function that both directions go through.
namespace gridstride::report {
namespace {

using Json = nlohmann::json;

template <class E>
constexpr std::array<const char*, 3> kNames = {};
template <>
constexpr std::array<const char*, 3> kNames<Backend> = {"sim", "gpu"};
template <>
constexpr std::array<const char*, 3> kNames<Status> = {"passed", "failed", "skipped"};
template <>
constexpr std::array<const char*, 3> kNames<Basis> = {"counted", "modelled", "measured"};
template <>
constexpr std::array<const char*, 3> kNames<ChartKind> = {"line", "roofline", "timeline"};

template <class E>
std::string nameOf(E value) {
  return kNames<E>.at(static_cast<std::size_t>(value));
}

void fields(RelatedLine& value, auto& field) {
  field("file", value.where.file);
  field("line", value.where.line);
  field("role", value.role);
}

void fields(Finding& value, auto& field) {
  field("code", value.code);
  field("message", value.message);
  field.derived("message_id", value.message.id().empty() ? "plain" : value.message.id());
  field("file", value.where.file);
  field("line", value.where.line);
  field("details", value.details);
  field("advice", value.advice);
  field("related", value.related);
  field("seen_in", value.seenIn);
  if (!field.has("block", value.thread)) return;
  field("block", value.thread->block);
  field("thread", value.thread->thread);
}

void fields(CaseResult& value, auto& field) {
  field("name", value.name);
  field("backend", value.backend);
  field("status", value.status);
  field.unlessEmpty("skip_reason", value.skipReason);
  field("private", value.isPrivate);
  field("codes", value.codes);
  field.unlessEmpty("trace", value.trace);
}

void fields(GroupResult& value, auto& field) {
  field("name", value.name);
  field("score", value.score);
  field("max_score", value.maxScore);
  field.unlessEmpty("reason", value.reason);
}

void fields(Output& value, auto& field) {
  field("case", value.caseName);
  field("text", value.text);
  field("truncated", value.truncated);
}

void fields(Figure& value, auto& field) {
  field("name", value.name);
  field("value", value.value);
  field("allowed", value.allowed);
  field("at_least", value.atLeast);
  field("unit", value.unit);
  field("basis", value.basis);
}

void fields(Column& value, auto& field) {
  field("name", value.name);
  field("basis", value.basis);
}

void fields(Table& value, auto& field) {
  field("title", value.title);
  field("columns", value.columns);
  field("rows", value.rows);
  field("notes", value.notes);
}

void fields(Point& value, auto& field) {
  field("x", value.x);
  field("y", value.y);
}

void fields(Series& value, auto& field) {
  field("name", value.name);
  field("basis", value.basis);
  field("points", value.points);
}

void fields(Span& value, auto& field) {
  field("lane", value.lane);
  field("label", value.label);
  field("start", value.start);
  field("end", value.end);
}

void fields(Chart& value, auto& field) {
  field("kind", value.kind);
  field("title", value.title);
  field("basis", value.basis);
  field("x_label", value.xLabel);
  field("y_label", value.yLabel);
  field("log_x", value.logX);
  field("log_y", value.logY);
  field("series", value.series);
  field("spans", value.spans);
  field("notes", value.notes);
}

void fields(device::Counters& value, auto& field) {
  for (const device::CounterField& each : device::counterFields())
    field(each.name, value.*each.member);
}

void fields(device::LineCounters& value, auto& field) {
  field("file", value.where.file);
  field("line", value.where.line);
  field("counters", value.counters);
}

void fields(Launch& value, auto& field) {
  field("kernel", value.kernel);
  field("file", value.where.file);
  field("line", value.where.line);
  field("grid", value.shape.grid);
  field("block", value.shape.block);
  field.added("dynamic_shared_bytes", value.shape.dynamicSharedBytes);
  field("modelled_ms", value.modelledMs);
  field.added("registers", value.registers);
  field.added("spill_bytes", value.spillBytes);
  field.added("occupancy", value.occupancy);
  field.added("occupancy_limit", value.occupancyLimit);
  field.added("waves", value.waves);
  field.added("compute_throughput", value.computeThroughput);
  field.added("memory_throughput", value.memoryThroughput);
  field.added("bound_by", value.boundBy);
  field.added("advice", value.advice);
  field("counters", value.counters);
  field("lines", value.lines);
}

void fields(Speed& value, auto& field) {
  field("modelled_ms", value.modelledMs);
  field("reference_ms", value.referenceMs);
}

void fields(Result& value, auto& field) {
  field("passed", value.passed);
  field("backend", value.backend);
  field("findings", value.findings);
  field.added("cautions", value.cautions);
  field("notes", value.notes);
  field.unlessEmpty("launches", value.launches);
  if (field.has("exit_status", value.program)) {
    field("device", value.program->device);
    field("exit_status", value.program->exitStatus);
    field("stdout", value.program->output);
    field("stderr", value.program->errorOutput);
    return;
  }
  field("lesson", value.lesson);
  field("title", value.title);
  field("file", value.file);
  field("source", value.source);
  field.unlessEmpty("other_sources", value.otherSources);
  field("score", value.score);
  field("max_score", value.maxScore);
  field.unlessEmpty("card", value.card);
  field("wall_clock_timeout", value.wallClockTimeout);
  field("cases", value.cases);
  field("groups", value.groups);
  field.unlessEmpty("speed", value.speed);
  field("output", value.output);
  field("figures", value.figures);
  field("tables", value.tables);
  field("charts", value.charts);
  field("seed", value.seed);
  field("file_hash", value.fileHash);
  field("lesson_hash", value.lessonHash);
  field("grader_version", value.graderVersion);
  field("nvcc_version", value.nvccVersion);
}

// A message, a list of them, or a table's rows.
template <class T>
constexpr bool kWorded = std::is_same_v<T, Message>;
template <class T>
constexpr bool kWorded<std::vector<T>> = kWorded<T>;

// Gives the stored text its id and arguments back, if the catalogue can still word them.
void restore(Message& stored, const Json& form) try {
  auto message = form.get<Message>();
  if (!message.text().empty()) stored = std::move(message);
} catch (const Error&) {  // the text stands
}

template <class T>
void restore(std::vector<T>& stored, const Json& forms) {
  for (std::size_t i = 0; i < stored.size(); ++i) restore(stored[i], forms.at(i));
}

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string> ||
    std::is_same_v<T, Points> || std::is_same_v<T, decltype(Result::otherSources)>;

struct Writer {
  Json json = Json::object();

  template <class T>
  void operator()(const char* key, const T& value) {
    json[key] = write(value);
    if constexpr (kWorded<T>) {
      if (Json form = value; form != json[key]) json["messages"][key] = std::move(form);
    }
  }
  template <class T>
  void unlessEmpty(const char* key, const T& value) {
    if (value != T()) (*this)(key, value);
  }
  void added(const char* key, const auto& value) { (*this)(key, value); }

  void derived(const char* key, const std::string& text) { json[key] = text; }
  static bool has(const char* /*key*/, const auto& part) { return part.has_value(); }

  static Json write(const Message& message) { return message.text(); }
  static Json write(Code code) { return std::string(toString(code)); }
  template <class T>
  static Json write(const std::optional<T>& value) {
    return value ? write(*value) : Json();
  }
  template <class T>
  static Json write(const std::vector<T>& values) {
    Json array = Json::array();
    for (const T& value : values) array.push_back(write(value));
    return array;
  }
  template <class T>
  static Json write(const T& value) {
    if constexpr (Plain<T>) {
      return value;
    } else if constexpr (std::is_enum_v<T>) {
      return nameOf(value);
    } else if constexpr (requires { value.z; }) {
      return {value.x, value.y, value.z};
    } else {
      Writer writer;
      fields(const_cast<T&>(value), writer);  // which only reads
      return std::move(writer.json);
    }
  }
};

struct Reader {
  const Json& json;

  template <class T>
  void operator()(const char* key, T& value) const {
    read(json.at(key), value);
    if constexpr (kWorded<T>) {
      const auto forms = json.find("messages");
      if (forms != json.end() && forms->contains(key)) restore(value, forms->at(key));
    }
  }
  void unlessEmpty(const char* key, auto& value) const {
    if (json.contains(key)) (*this)(key, value);
  }
  // A key that the first reports of this format lack.
  void added(const char* key, auto& value) const { unlessEmpty(key, value); }

  static void derived(const char* /*key*/, const std::string& /*text*/) {}
  // Whether an optional part is there, which `key` shows.
  bool has(const char* key, auto& part) const {
    if (json.contains(key)) part.emplace();
    return part.has_value();
  }

  static void read(const Json& json, Message& message) { message = Message::plain(json); }
  static void read(const Json& json, Code& code) {
    const std::optional<Code> known = parseCode(json.get<std::string>());
    if (!known) throw Error(fmt::format("{} is not a finding's code", json.dump()));
    code = *known;
  }
  // JSON has no NaN or infinity, so they were written as null.
  static void read(const Json& json, double& value) {
    value = json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
  }
  template <class T>
  static void read(const Json& json, std::optional<T>& value) {
    if (!json.is_null()) read(json, value.emplace());
  }
  template <class T>
  static void read(const Json& json, std::vector<T>& values) {
    values.clear();
    for (const Json& item : json.get_ref<const Json::array_t&>()) read(item, values.emplace_back());
  }
  template <class T>
  static void read(const Json& json, T& value) {
    if constexpr (Plain<T>) {
      json.get_to(value);
    } else if constexpr (requires { value.z; }) {
      value = {json.at(0), json.at(1), json.at(2)};
    } else if constexpr (std::is_enum_v<T>) {
      const auto found = std::find_if(kNames<T>.begin(), kNames<T>.end(),
                                      [&](const char* name) { return name && json == name; });
      if (found == kNames<T>.end()) throw Error(fmt::format("{} is unknown", json.dump()));
      value = static_cast<T>(found - kNames<T>.begin());
    } else {
      const Reader reader{json};
      fields(value, reader);
    }
  }
};

}  // namespace

std::string toString(Status status) { return nameOf(status); }
std::string toString(Basis basis) { return nameOf(basis); }

bool Launch::operator==(const Launch& other) const {
  return Writer::write(*this) == Writer::write(other);
}

void to_json(Json& json, const Launch& value) { json = Writer::write(value); }
void from_json(const Json& json, Launch& value) { Reader::read(json, value); }

void to_json(Json& json, const Result& value) {
  json = Writer::write(value);
  json["format"] = kFormat;
}

void from_json(const Json& json, Result& value) {
  if (json.at("format") != kFormat) {
    throw Error(fmt::format("the result has format {}, and this grader reads format {}",
                            json.at("format").dump(), kFormat));
  }
  Reader::read(json, value);
}

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string toJsonText(const Result& result) { return dump(result); }

std::string errorJsonText(std::string_view message) {
  return dump({{"format", kFormat}, {"passed", false}, {"error", message}});
}

Result parseResult(std::string_view json) {
  try {
    return Json::parse(json).get<Result>();
  } catch (const Json::exception& problem) {
    throw Error(fmt::format("the text is not a grading result: {}", problem.what()));
  }
}

}  // namespace gridstride::report

namespace gridstride {

void to_json(nlohmann::json& json, const Message& message) {
  if (message.id().empty()) {
    json = message.text();
    return;
  }
  json = {{"id", message.id()}, {"arguments", nlohmann::json::array()}};
  for (const MessageArgument& argument : message.arguments()) {
    json["arguments"].push_back({{"name", argument.name}, {"value", argument.value}});
  }
}

void from_json(const nlohmann::json& json, Message& message) {
  if (json.is_string()) {
    message = Message::plain(json);
    return;
  }
  std::vector<MessageArgument> arguments;
  for (const nlohmann::json& argument : json.at("arguments")) {
    arguments.emplace_back(argument.at("name").get<std::string>(),
                           argument.at("value").get<Message>());
  }
  message = Message(json.at("id"), std::move(arguments));
}

}  // namespace gridstride
