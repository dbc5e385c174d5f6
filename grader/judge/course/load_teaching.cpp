#include "judge/course/load_teaching.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "judge/course/keys.h"
#include "judge/course/load_speed.h"

namespace gridstride::course {
namespace {

constexpr int kDefaultPoints = 10, kMostPoints = 10000;
constexpr std::size_t kMostHints = 3, kMostOptions = 26;

Points readNumber(const Value& value) {
  const Points points = Points::parse(value.isScalar() ? value.text() : "").value_or(0);
  if (points > 0 && points <= kMostPoints) return points;
  value.complain(
      fmt::format("points are a number from 0.01 to {}, with at most two decimals", kMostPoints));
  return 1;
}

void readNeeds(const Mapping& entry, const Lesson& lesson, PointGroup& group) {
  const std::vector<PointGroup>& earlier = lesson.points;
  Keys names;
  for (const PointGroup& other : earlier) names.push_back(other.name);
  for (const Value& item : entry.list("needs")) {
    const std::string name = group.needs.emplace_back(item.text());
    const std::size_t index = std::find(names.begin(), names.end(), name) - names.begin();
    if (std::ranges::count(lesson.byHand, name, &HandPoints::name) > 0) {
      item.complain(fmt::format("`{}` is marked by hand, so no group can need it", name));
    } else if (index == names.size()) {
      item.complain(fmt::format("no group above this one is named `{}`", name),
                    suggest(name, names));
    } else if (earlier[index].speed) {
      item.complain(fmt::format("`{}` slides with speed, so no group can need it", name));
    } else if (earlier[index].isPrivate && !group.isPrivate) {
      item.complain(fmt::format("`{}` is private, so a handout would lack it", name),
                    "Make this group private too, or let it need a public one.");
    }
  }
}

void readHandPoints(const Mapping& entry, HandPoints part, Lesson& lesson) {
  for (const char* key : {"cases", "findings", "needs", "private", "speed"}) {
    if (const auto value = entry.get(key))
      value->complain(fmt::format("points that are marked by hand have no `{}`", key),
                      "Remove it.");
  }
  lesson.byHand.push_back(std::move(part));
}

void readGroup(const Value& value, Lesson& lesson) {
  const Mapping entry(value, "a group of points", kGroupKeys);
  PointGroup group{.name = entry.text("name"), .isPrivate = entry.flag("private")};
  if (const auto points = entry.require("points")) group.points = readNumber(*points);
  // A sheet of marks may name these in any letter case.
  const auto isSame = [&](const HandPoints& h) {
    return lowerCase(h.name) == lowerCase(group.name);
  };
  if (!group.name.empty() &&
      (std::ranges::count(lesson.points, group.name, &PointGroup::name) > 0 ||
       std::ranges::any_of(lesson.byHand, isSame))) {
    value.complain(fmt::format("two groups are named `{}`", group.name), "Rename one.");
  }
  if (entry.flag("by_hand")) return readHandPoints(entry, {group.name, group.points}, lesson);

  for (const Value& item : entry.list("cases")) group.cases.push_back(item.text());
  for (const Value& item : entry.list("findings")) {
    group.findings.push_back(static_cast<Code>(item.choice(findingCodes())));
  }
  readNeeds(entry, lesson, group);
  if (const auto speed = entry.get("speed")) group.speed = readSpeedScale(*speed, lesson);

  const auto takesTheRest = [](const PointGroup& g) {
    return g.cases.empty() && g.findings.empty() && !g.speed;
  };
  for (const PointGroup& other : lesson.points) {
    if (other.name != group.name && takesTheRest(other) && takesTheRest(group)) {
      value.complain(fmt::format("`{}` already takes the cases that no pattern names", other.name),
                     "Give this group `cases` or `findings`.");
    }
  }
  lesson.points.push_back(std::move(group));
}

Question readQuestion(const Value& value) {
  const Mapping entry(value, "a question", kQuestionKeys);
  Question question{.text = entry.text("question")};
  const std::optional<Value> options = entry.require("options");
  if (!options) return question;
  for (const Value& item : options->list()) {
    const Mapping option(item, "an option", kOptionKeys);
    question.options.push_back({option.text("text"), option.text("why"), option.flag("correct")});
  }
  const auto correct = std::ranges::count_if(question.options, &QuizOption::correct);
  if (question.options.size() < 2 || question.options.size() > kMostOptions) {
    options->complain(fmt::format("a question takes from 2 to {} options", kMostOptions));
  } else if (correct != 1) {
    options->complain(fmt::format("{} of these options are correct", correct),
                      "Give exactly one of them `correct: true`.");
  }
  return question;
}

void readPoints(const Mapping& entry, Lesson& lesson) {
  const std::optional<Value> points = entry.get("points");
  if (!points || points->isScalar()) {
    lesson.points = {
        {.name = "all cases", .points = points ? readNumber(*points) : kDefaultPoints}};
    return;
  }
  for (const Value& item : points->list()) readGroup(item, lesson);
  if (std::ranges::all_of(lesson.points, &PointGroup::isPrivate)) {
    points->complain("the lesson has no public points",
                     "Give a number, or a list with a group that is neither private nor by hand.");
  } else if (std::ranges::all_of(lesson.points, [](auto& g) { return g.isPrivate || g.speed; })) {
    points->complain("the lesson has points only for speed", "Add a group for right results.");
  }
}

}  // namespace

void readTeaching(const Mapping& entry, Lesson& lesson) {
  readReferenceTime(entry, lesson);
  readPoints(entry, lesson);
  for (const Value& item : entry.list("hints")) {
    if (lesson.hints.size() == kMostHints) {
      item.complain("a lesson has at most three hints",
                    "They are a question, the idea, and nearly the code.");
    }
    lesson.hints.push_back(item.text());
  }
  for (const Value& item : entry.list("quiz")) lesson.quiz.push_back(readQuestion(item));
  if (const auto closing = entry.get("closing")) lesson.closing = closing->text();
}

}  // namespace gridstride::course
