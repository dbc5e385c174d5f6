#include "classroom/plan.h"

#include <algorithm>
#include <set>

#include "support/hash.h"

namespace gridstride::classroom {

std::string resultKey(const LessonInfo& lesson, const std::string& fileHash) {
  return sha256(lesson.name + '\n' + lesson.fingerprint + '\n' + fileHash);
}

std::vector<Job> jobsOf(const Plan& plan) {
  std::vector<Job> jobs;
  for (std::size_t lesson = 0; lesson < plan.lessons.size(); ++lesson) {
    std::set<std::string> hashes;
    for (const submissions::Student& student : plan.intake.students) {
      const submissions::Work& work = student.work[lesson];
      if (work.state == submissions::Work::State::Found) hashes.insert(work.hash);
    }
    for (const std::string& hash : hashes) {
      jobs.push_back({jobs.size(), lesson, hash, resultKey(plan.lessons[lesson], hash)});
    }
  }
  return jobs;
}

bool looksLikeOtherWork(const report::Result& result) {
  return std::ranges::count(result.findings, Code::MissingFunction, &Finding::code) > 0;
}

std::vector<submissions::LessonName> lessonNames(const course::Course& course,
                                                 std::span<const std::string> typed) {
  std::set<std::string> wanted;
  for (const std::string& name : typed) wanted.insert(course.lesson(name).name);
  std::vector<submissions::LessonName> names;
  names.reserve(course.lessons.size());
  for (const course::Lesson& lesson : course.lessons) {
    names.push_back(
        {lesson.name, lesson.exercise.stem(), typed.empty() || wanted.contains(lesson.name)});
  }
  return names;
}

}  // namespace gridstride::classroom
