#include "apps/cli/guidance.h"

#include <fmt/format.h>

#include <algorithm>

#include "apps/cli/console.h"
#include "apps/student/markdown.h"
#include "apps/student/study.h"
#include "base/error.h"
#include "base/text.h"
#include "judge/report/terminal.h"

namespace gridstride::cli {
namespace {

using report::Tone;

std::string stateText(const course::Lesson& lesson, const student::LessonProgress& state,
                      const report::Style& style) {
  std::string text;
  if (state.passed && lesson.referenceMs && state.bestScore < lesson.maxScore()) {
    const Message points = msg("study.list.passed-with",
                               {{"score", state.bestScore}, {"maxScore", lesson.maxScore()}});
    text = style.paint(Tone::Good, points.text());
  } else if (state.passed) {
    text = style.paint(Tone::Good, msg("study.list.passed").text());
  } else if (state.outdated) {
    text = style.paint(Tone::Warning, msg("study.list.outdated").text());
  } else if (state.attempted) {
    const Message points =
        msg("study.list.points", {{"score", state.bestScore}, {"maxScore", lesson.maxScore()}});
    text = style.paint(Tone::Warning, points.text());
  } else if (lesson.needsGpu) {
    text = style.paint(Tone::Faint, msg("study.list.needs-gpu").text());
  }
  if (state.answers.empty()) return text;
  const Message quiz = msg("study.list.quiz",
                           {{"right", rightAnswers(lesson, state)}, {"count", lesson.quiz.size()}});
  return text + (text.empty() ? "" : ", ") + quiz.text();
}

}  // namespace

student::Progress readProgress(const course::Course& course) {
  student::Progress progress = student::loadProgress(course);
  if (!progress.notice.empty()) warn(progress.notice.text());
  return progress;
}

const course::Lesson& chosenLesson(const course::Course& course, const std::string& name) {
  if (!name.empty()) return course.lesson(name);
  if (course.lessons.empty()) throw Error(msg("command.no-lessons").text());
  const course::Lesson* current = student::currentLesson(course, readProgress(course));
  return current != nullptr ? *current : course.lessons.back();
}

std::string typedPath(const course::Course& course, const fs::path& file) {
  const fs::path here = fs::current_path();
  return course::findCourse(here) == course.root ? file.lexically_proximate(here) : file;
}

std::string reportText(const course::Lesson& lesson, const report::Result& result) {
  std::string text = report::renderResult(result, outputStyle());
  if (!result.passed || lesson.closing.empty()) return text;
  return text + student::renderMarkdown(lesson.closing, outputStyle()) + '\n';
}

Message lessonsPassed(const course::Course& course, const student::Progress& progress) {
  const auto passed = std::ranges::count_if(
      course.lessons, [&](const course::Lesson& lesson) { return progress.of(lesson).passed; });
  return msg("study.list.total", {{"passed", passed}, {"count", course.lessons.size()}});
}

std::string listText(const course::Course& course, const student::Progress& progress) {
  const report::Style style = outputStyle();
  std::size_t nameWidth = 0, titleWidth = 0;
  for (const course::Lesson& lesson : course.lessons) {
    nameWidth = std::max(nameWidth, lesson.name.size());
    titleWidth = std::max(titleWidth, displayWidth(lesson.title));
  }
  const course::Lesson* current = student::currentLesson(course, progress);
  std::string text, part;
  for (const course::Lesson& lesson : course.lessons) {
    if (lesson.part != part) {
      part = lesson.part;
      text += (text.empty() ? "" : "\n") + style.paint(Tone::Strong, printable(part)) + '\n';
    }
    const std::string state = stateText(lesson, progress.of(lesson), style);
    text += fmt::format("{} {:<{}}  {}{}{}\n", &lesson == current ? ">" : " ", lesson.name,
                        nameWidth, printable(lesson.title),
                        state.empty() ? "" : report::padding(lesson.title, titleWidth + 2), state);
  }
  return text + '\n' + lessonsPassed(course, progress).text() + '\n';
}

std::string fileText(const fs::path& markdown) {
  return student::renderMarkdown(readFile(markdown), outputStyle());
}

std::string hintText(const course::Course& course, const course::Lesson& lesson) {
  if (lesson.hints.empty()) return msg("study.hint.none", {{"lesson", lesson.name}}).text() + '\n';
  readProgress(course);
  const report::Style style = outputStyle();
  std::string text;
  int number = 0;
  for (const std::string& hint : student::revealHint(course, lesson)) {
    const Message title =
        msg("study.hint.title",
            {{"number", ++number}, {"count", lesson.hints.size()}, {"lesson", lesson.name}});
    text +=
        fmt::format("{}{}\n{}", text.empty() ? "" : "\n", style.paint(Tone::Strong, title.text()),
                    student::renderMarkdown(hint, style));
  }
  return text;
}

std::size_t rightAnswers(const course::Lesson& lesson, const student::LessonProgress& state) {
  return std::count_if(state.answers.begin(), state.answers.end(), [&](const auto& answer) {
    const std::size_t question = answer.first, option = answer.second;
    return question < lesson.quiz.size() && option < lesson.quiz[question].options.size() &&
           lesson.quiz[question].options[option].correct;
  });
}

}  // namespace gridstride::cli
