#include "judge/course/emit.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <utility>

#include "judge/course/keys.h"

namespace gridstride::course {
namespace {

// Texts are always quoted, so that none is read back as another type.
class Writer {
 public:
  explicit Writer(const Course& course) : course_(course) {}

  std::string write() {
    out_ << YAML::BeginMap;
    put("format", kFormat);
    text("title", course_.title);
    if (course_.isHandout) put("handout", true);
    put("seed", course_.seed);
    if (course_.privateSeed) put("private_seed", *course_.privateSeed);
    list("lessons", course_.lessons, [&](const Lesson& lesson) { writeLesson(lesson); });
    out_ << YAML::EndMap;
    return std::string(out_.c_str()) + '\n';
  }

 private:
  void put(const std::string& key, const auto& value) {
    out_ << YAML::Key << key << YAML::Value << value;
  }
  void text(const char* key, const std::string& value) {
    if (!value.empty()) out_ << YAML::Key << key << YAML::Value << YAML::DoubleQuoted << value;
  }
  void path(const char* key, const fs::path& file) {
    if (!file.empty()) text(key, course_.relative(file));
  }
  void list(const char* key, const auto& items, const auto& writeItem) {
    if (items.empty()) return;
    put(key, YAML::BeginSeq);
    for (const auto& item : items) writeItem(item);
    out_ << YAML::EndSeq;
  }
  void texts(const char* key, const std::vector<std::string>& items) {
    list(key, items, [&](const std::string& item) { out_ << YAML::DoubleQuoted << item; });
  }
  void paths(const char* key, const std::vector<fs::path>& files) {
    list(key, files, [&](const fs::path& f) { out_ << YAML::DoubleQuoted << course_.relative(f); });
  }

  void writeLesson(const Lesson& lesson) {
    out_ << YAML::BeginMap;
    text("name", lesson.name);
    text("title", lesson.title);
    if (std::exchange(part_, lesson.part) != lesson.part) text("part", lesson.part);
    put("kind", kKinds.at(static_cast<std::size_t>(lesson.kind)));
    put("build", kBuilds.at(static_cast<std::size_t>(lesson.build)));
    if (lesson.needsGpu) put("needs_gpu", true);
    path("text", lesson.text);
    path("exercise", lesson.exercise);
    path("solution", lesson.solution);
    path("cases", lesson.cases);
    path("private_cases", lesson.privateCases);
    path("harness", lesson.harness);
    paths("headers", lesson.headers);
    paths("case_files", lesson.caseFiles);
    texts("files", lesson.files);
    texts("forbidden", lesson.forbidden);
    texts("flags", lesson.flags);
    if (lesson.arch) put("arch", lesson.arch->name());
    writeLimits(lesson.limits);
    if (lesson.referenceMs) put("reference_ms", fmt::format("{}", *lesson.referenceMs));
    put("points", YAML::BeginSeq);
    for (const PointGroup& group : lesson.points) writeGroup(group);
    for (const HandPoints& part : lesson.byHand) writeHandPoints(part);
    out_ << YAML::EndSeq;
    texts("hints", lesson.hints);
    list("quiz", lesson.quiz, [&](const Question& question) { writeQuestion(question); });
    text("closing", lesson.closing);
    out_ << YAML::EndMap;
  }

  void writeLimits(const Limits& limits) {
    put("limits", YAML::Flow);
    out_ << YAML::BeginMap;
    for (std::size_t i = 0; i < kLimitKeys.size(); ++i) {
      if (const auto& limit = limits.*kLimitMembers.at(i)) put(kLimitKeys[i], *limit);
    }
    out_ << YAML::EndMap;
  }

  void writeGroup(const PointGroup& group) {
    out_ << YAML::BeginMap;
    text("name", group.name);
    put("points", group.points.text());
    texts("cases", group.cases);
    list("findings", group.findings, [&](Code code) { out_ << std::string(toString(code)); });
    texts("needs", group.needs);
    if (group.isPrivate) put("private", true);
    if (group.speed) {
      put("speed", YAML::Flow);
      out_ << YAML::BeginMap;
      put("from", fmt::format("{}", group.speed->from));
      put("to", fmt::format("{}", group.speed->to));
      out_ << YAML::EndMap;
    }
    out_ << YAML::EndMap;
  }

  void writeHandPoints(const HandPoints& part) {
    out_ << YAML::BeginMap;
    text("name", part.name);
    put("points", part.points.text());
    put("by_hand", true);
    out_ << YAML::EndMap;
  }

  void writeQuestion(const Question& question) {
    out_ << YAML::BeginMap;
    text("question", question.text);
    list("options", question.options, [&](const QuizOption& option) {
      out_ << YAML::BeginMap;
      text("text", option.text);
      text("why", option.why);
      if (option.correct) put("correct", true);
      out_ << YAML::EndMap;
    });
    out_ << YAML::EndMap;
  }

  const Course& course_;
  YAML::Emitter out_;
  std::string part_;
};

}  // namespace

std::string emitManifest(const Course& course) { return Writer(course).write(); }

std::string yamlText(const std::string& text) {
  YAML::Emitter out;
  out << text;
  return out.c_str();
}

}  // namespace gridstride::course
