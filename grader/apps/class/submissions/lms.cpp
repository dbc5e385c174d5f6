#include "apps/class/submissions/lms.h"

#include <algorithm>
#include <cmath>

#include "apps/class/submissions/names.h"
#include "base/text.h"

namespace gridstride::submissions {
namespace {

// A name, cut at its underscores.
class Words {
 public:
  explicit Words(std::string_view name) : name_(name), words_(splitAt(name, '_')) {}

  std::size_t size() const { return words_.size(); }
  std::string_view operator[](std::size_t i) const { return i < size() ? words_[i] : ""; }

  // An id is never the last word: the file's name follows.
  bool isId(std::size_t i) const { return i + 1 < size() && isDigits(words_[i]); }
  bool isPage(std::size_t i) const {
    return i + 1 == size() && (words_[i] == "text.html" || words_[i] == "link.html");
  }

  // The reading in which word `i` is the student's id.
  LmsName withIdAt(std::size_t i, bool anonymous = false) const {
    LmsName name{.origin = Origin::Canvas, .id = std::string(words_[i])};
    name.late = anonymous ? words_[0] == "LATE" : i > 1 && words_[i - 1] == "LATE";
    name.student = anonymous ? "anon" : name_.substr(0, offset(name.late ? i - 1 : i) - 1);
    if (!isPage(i + 1)) name.attachment = words_[++i];
    name.file = name_.substr(offset(i + 1));
    return name;
  }

 private:
  std::size_t offset(std::size_t i) const { return words_[i].data() - name_.data(); }

  std::string_view name_;
  std::vector<std::string_view> words_;
};

// Canvas takes every _<number>_ out of a student's name, so only its last word can be a number, and
// there are at most two readings. Neither lets a file's name choose whose work it is.
std::vector<LmsName> canvasReadings(std::string_view name) {
  constexpr std::size_t kAnonymousIdLength = 5;
  const Words words(name);
  const std::size_t id = words[0] == "LATE" ? 2 : 1;
  if (words[id - 1] == "anon" && words[id] != "LATE") {
    const bool hasFile =
        words.isId(id + 1) && (words[id].size() == kAnonymousIdLength || !words.isId(id + 2));
    if (hasFile || words.isPage(id + 1)) return {words.withIdAt(id, true)};
  }
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (!words.isId(i) || !(words.isId(i + 1) || words.isPage(i + 1))) continue;
    if (words[i - 1] == "LATE" || !words.isId(i + 2)) return {words.withIdAt(i)};
    return {words.withIdAt(i), words.withIdAt(i + 1)};
  }
  return {};
}

double magnitude(const std::string& id) { return std::log1p(std::strtod(id.c_str(), nullptr)); }

double distanceToNearest(const std::vector<double>& known, const std::string& id) {
  double nearest = HUGE_VAL;
  for (const double other : known) nearest = std::min(nearest, std::abs(other - magnitude(id)));
  return nearest;
}

}  // namespace

std::optional<LmsName> parseMoodleName(std::string_view name) {
  constexpr std::string_view kMarker = "_assignsubmission_";
  const std::size_t marker = name.find(kMarker);
  if (marker == std::string_view::npos) return std::nullopt;
  const std::string_view owner = name.substr(0, marker);
  const std::size_t lastWord = owner.rfind('_');
  if (owner.empty() ||
      (lastWord != std::string_view::npos && !isDigits(owner.substr(lastWord + 1)))) {
    return std::nullopt;
  }
  const std::size_t pluginEnd = name.find('_', marker + kMarker.size());
  return LmsName{
      .origin = Origin::Moodle,
      .student = std::string(owner.substr(0, lastWord)),
      .id = std::string(owner.substr(lastWord + 1)),
      .file = std::string(pluginEnd == std::string_view::npos ? "" : name.substr(pluginEnd + 1))};
}

std::vector<std::optional<LmsName>> parseCanvasNames(std::span<const std::string> names) {
  std::vector<std::vector<LmsName>> readings;
  std::vector<double> users, attachments;
  for (const std::string& name : names) {
    const std::vector<LmsName>& ways = readings.emplace_back(canvasReadings(name));
    if (ways.size() != 1 || ways[0].attachment.empty()) continue;
    users.push_back(magnitude(ways[0].id));
    attachments.push_back(magnitude(ways[0].attachment));
  }
  // With nobody to compare with, ids are taken to be longer than a number in a name.
  const auto strangeness = [&](const LmsName& way) {
    if (users.empty()) return -static_cast<double>(std::min(way.id.size(), way.attachment.size()));
    return distanceToNearest(users, way.id) + distanceToNearest(attachments, way.attachment);
  };

  std::vector<std::optional<LmsName>> parsed(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!readings[i].empty()) parsed[i] = *std::ranges::min_element(readings[i], {}, strangeness);
  }
  return parsed;
}

}  // namespace gridstride::submissions
