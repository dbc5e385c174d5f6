#include "classroom/publisher.h"

#include <fmt/core.h>

#include <set>

#include "classroom/feedback.h"
#include "classroom/page.h"
#include "submissions/archive.h"
#include "support/error.h"
#include "support/text.h"

namespace gridstride::classroom {
namespace {

using submissions::Student;

// An assignment is for the lessons named, or else the only one handed in, or else all. Between
// those, one student's stray lesson2.cu must not halve everyone's mark.
std::vector<std::size_t> lessonsOfAssignment(const Plan& plan) {
  std::set<std::size_t> lessons;
  for (const Job& job : jobsOf(plan)) lessons.insert(job.lesson);
  if (plan.lessonsNamed || lessons.empty()) {
    for (std::size_t lesson = 0; lesson < plan.lessons.size(); ++lesson) lessons.insert(lesson);
  }
  if (lessons.size() != 1 && lessons.size() != plan.lessons.size()) {
    std::string options;
    for (const std::size_t lesson : lessons) options += " --lesson " + plan.lessons[lesson].name;
    throw Error(
        "which lessons is the gradebook's column for? Name them; for all that were handed in:" +
        options);
  }
  return {lessons.begin(), lessons.end()};
}

void addStudentNotices(const Plan& plan, const Student& student, const Marks& marks,
                       Summary& summary) {
  for (const std::string& notice : student.notices) {
    summary.notices.push_back(fmt::format("{}: {}", student.label(), notice));
  }
  for (std::size_t lesson = 0; lesson < marks.size(); ++lesson) {
    const Mark& mark = marks[lesson];
    if (mark.state != Mark::State::Ungraded) continue;
    summary.complete &= !mark.gradersFault;
    const std::string_view reason =
        trim(std::string_view(mark.reason).substr(0, mark.reason.find('\n')));
    summary.notices.push_back(fmt::format("{}: {} is ungraded: {}{}", student.label(),
                                          plan.lessons[lesson].name, reason,
                                          reason.ends_with('.') ? "" : "."));
  }
}

}  // namespace

Publisher::Publisher(Plan plan, Store store, PublishOptions options)
    : plan_(std::move(plan)),
      store_(std::move(store)),
      options_(std::move(options)),
      before_(readMarksRecord(store_.marksRecord())),
      notices_(plan_.intake.notices) {
  if (!options_.gradebook.file.empty()) readGradebook();
  readOverrides();
}

void Publisher::readGradebook() {
  std::error_code absent;
  if (fs::equivalent(options_.gradebook.file, store_.gradebook(), absent)) {
    throw Error(
        "--gradebook names the copy that each run replaces. Give the sheet that you downloaded.");
  }
  gradebookLessons_ = lessonsOfAssignment(plan_);
  const std::vector<std::string> unmatched =
      gradebook_.emplace(options_.gradebook).enrol(plan_.intake.students, plan_.lessons.size());
  notices_.insert(notices_.end(), unmatched.begin(), unmatched.end());
}

void Publisher::readOverrides() {
  const bool isKept = options_.overrides.empty();
  const fs::path file = isKept ? store_.keptOverrides() : options_.overrides;
  if (isKept && !fs::exists(file)) return;
  overridesText_ = readFile(file);
  std::vector<std::string> unmatched;
  overrides_ = matchOverrides(plan_, submissions::readOverrides(file), unmatched);
  // In a file that was just given this is a slip of the hand. In a kept one the class has changed.
  if (!isKept && !unmatched.empty()) throw Error(unmatched.front());
  for (const std::string& entry : unmatched)
    notices_.push_back(entry + ", so this override is not used.");
}

void Publisher::publish(const Failures& failures, Summary& summary) const {
  summary.notices.insert(summary.notices.end(), notices_.begin(), notices_.end());
  std::vector<Marks> table;
  for (const Student& student : plan_.intake.students) {
    table.push_back(marksOf(plan_, student, store_, failures, overrides_));
    addStudentNotices(plan_, student, table.back(), summary);
  }
  MarksRecord record = recordOf(plan_, table);
  summary.moves = movedMarks(plan_, before_, record);
  if (!before_.marks.empty() && summary.moves.empty()) summary.facts.emplace_back("No mark moved.");

  if (!options_.overrides.empty()) writeFileDurably(store_.keptOverrides(), overridesText_);
  if (!overrides_.empty()) {
    summary.facts.push_back(
        fmt::format("Applied {}{}.", counted(overrides_.size(), "override"),
                    options_.overrides.empty() ? " kept from an earlier run" : ""));
  }
  writeFile(store_.grades(), gradesCsv(plan_, table));
  record.feedbackFiles = writeFeedback(table);
  summary.facts.push_back(fmt::format("Wrote grades.csv, index.html and feedback/ for {} in {}.",
                                      counted(table.size(), "student"), store_.folder().string()));
  writeGradebook(table, summary);
  writeFile(store_.page(), classPage(plan_, table, summary, store_));
  writeFile(store_.summary(), summary.text());
  // Last, so that a run that is killed before this lists the same moves again.
  writeMarksRecord(store_.marksRecord(), record);
}

std::vector<std::string> Publisher::writeFeedback(std::span<const Marks> table) const {
  for (const std::string& stale : before_.feedbackFiles) {
    fs::remove(store_.feedback() / fs::path(stale).filename());
  }
  std::vector<std::string> names;
  submissions::ZipWriter zip(store_.feedbackZip());
  for (std::size_t row = 0; row < table.size(); ++row) {
    const Student& student = plan_.intake.students[row];
    const std::string text = feedbackText(plan_, student, table[row], store_);
    names.push_back(feedbackFileName(student));
    writeFile(store_.feedback() / names.back(), text);
    zip.add(names.back(), text);
  }
  zip.finish();
  return names;
}

void Publisher::writeGradebook(std::span<const Marks> table, Summary& summary) const {
  if (!gradebook_) {
    if (fs::remove(store_.gradebook())) {
      summary.facts.emplace_back(
          "Removed the last run's gradebook.csv; --gradebook writes a new one.");
    }
    return;
  }
  int maximum = 0;
  for (const std::size_t lesson : gradebookLessons_) maximum += plan_.lessons[lesson].maxScore;
  std::map<std::string, double> fractions;
  for (std::size_t row = 0; row < table.size(); ++row) {
    Marks counting;
    for (const std::size_t lesson : gradebookLessons_) counting.push_back(table[row][lesson]);
    const Mark sum = total(counting);
    if (sum.state == Mark::State::Scored)
      fractions[plan_.intake.students[row].id] = sum.score / maximum;
  }
  const submissions::Gradebook::Filled filled = gradebook_->fill(fractions);
  writeFile(store_.gradebook(), filled.bytes);
  summary.notices.insert(summary.notices.end(), filled.notices.begin(), filled.notices.end());
  summary.facts.push_back(
      fmt::format("Filled {} of \"{}\" in gradebook.csv, scaled from the {} points of {}.",
                  counted(filled.count, "cell"), gradebook_->heading(), maximum,
                  gradebookLessons_.size() == 1 ? plan_.lessons[gradebookLessons_[0]].name
                                                : counted(gradebookLessons_.size(), "lesson")));
}

}  // namespace gridstride::classroom
