#include <gmock/gmock.h>

#include "judge/course/course.h"
#include "judge/course/emit.h"
#include "tests/helpers/sample_course.h"

namespace gridstride::course {
namespace {

using test::errorOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kEverything = R"(format: 1
title: "Alles: über 課程"
seed: 18446744073709551615
private_seed: 0
flags: [-DA=1]
arch: 80
limits: {seconds: 5, memory_mib: 64}
headers: [include/vec.h]
lessons:
  - name: lesson1
    title: "null"
    part: One
    kind: host
    build: both
    needs_gpu: true
    exercise: work/first.cu
    flags: -DB=2
    case_files: [solutions/common.h]
    limits: {seconds: 7, instructions: 1000}
    points:
      - {name: sums, points: 5.9, cases: [Sum.*]}
      - {name: report, points: 2.5, by_hand: true}
      - {name: tidy, points: 2.1, findings: [leak], needs: [sums], private: true}
    hints: ["two\nlines \\ \"quoted\""]
    quiz:
      - question: How many?
        options: [{text: 1, why: a}, {text: 2, why: b, correct: yes}]
    closing: Well done.
  - {name: lesson2, title: Second}
)";

class Load : public testing::Test, protected test::SampleCourse {
 protected:
  Load() {
    for (const char* file :
         {"include/vec.h", "solutions/common.h", "solutions/lesson1/harness.cpp"}) {
      write(file, "");
    }
  }
  std::string mistakeIn(const std::string& lessons) {
    setLessons(lessons);
    return errorOf([&] { load(); });
  }
};

TEST_F(Load, PointsForSpeedSurviveAHandoutAndAreInTheLessonsHash) {
  setLessons(R"(  - {name: lesson1, title: T, build: both, reference_ms: 2.5e-2,
     points: [{name: right, points: 6}, {name: speed, points: 4, speed: {to: .8}}]}
)");
  const Course course = load(), again = parseCourse(root(), emitManifest(course));
  Lesson lesson = again.lessons.at(0);
  EXPECT_EQ(lesson.referenceMs, 0.025);
  EXPECT_EQ(lesson.points.at(1).speed.value_or(SpeedScale{0, 0}).from, 0.25);
  EXPECT_EQ(lesson.points.at(1).speed.value_or(SpeedScale{0, 0}).to, 0.8);
  EXPECT_EQ(lessonHash(again, lesson), lessonHash(course, course.lessons.at(0)));
  lesson.referenceMs = 0.03;
  EXPECT_NE(lessonHash(again, lesson), lessonHash(course, course.lessons.at(0)));
}

TEST_F(Load, NamesMistakesInPointsForSpeed) {
  const auto mistake = [&](const std::string& keys, const std::string& groups) {
    return mistakeIn("  - {name: lesson1, title: T, " + keys + ", points: [" + groups + "]}\n");
  };
  const std::string timed = "build: both, reference_ms: 1", right = "{name: r, points: 1}, ";
  const auto speed = [](const std::string& scale) {
    return "{name: s, points: 1, speed: " + scale + "}";
  };
  EXPECT_THAT(mistake("build: both", right + speed("{}")), HasSubstr("need the lesson's"));
  EXPECT_THAT(mistake("reference_ms: 1", right + speed("{}")), HasSubstr("`build: both`"));
  EXPECT_THAT(mistake(timed + ", needs_gpu: true", right + speed("{}")), HasSubstr("on a GPU"));
  EXPECT_THAT(mistake("build: both, reference_ms: 1 ms", right + speed("{}")),
              HasSubstr("above 0"));
  EXPECT_THAT(mistake(timed, right + speed("{to: 90}")), HasSubstr("from 0 to 1"));
  EXPECT_THAT(mistake(timed, right + speed("{from: 0.9}")), HasSubstr("less than `to`"));
  EXPECT_THAT(mistake(timed, speed("{}")), HasSubstr("only for speed"));
  EXPECT_THAT(mistake(timed, speed("{}") + ", {name: r, points: 1, needs: [s]}"),
              HasSubstr("no group can need it"));
}

TEST_F(Load, ReadsEveryKeyAndMergesWhatIsInherited) {
  write("course.yaml", kEverything);
  const Course course = load();
  EXPECT_EQ(course.title, "Alles: über 課程");
  EXPECT_EQ(course.seed, UINT64_MAX);
  EXPECT_EQ(course.privateSeed, 0U);
  const Lesson &first = course.lessons.at(0), &second = course.lessons.at(1);
  EXPECT_EQ(first.kind, Kind::Host);
  EXPECT_EQ(first.build, Build::Both);
  EXPECT_TRUE(first.needsGpu);
  EXPECT_EQ(first.exercise, root() / "work/first.cu");
  EXPECT_EQ(first.harness, root() / "solutions/lesson1/harness.cpp");
  EXPECT_THAT(first.flags, ElementsAre("-DA=1", "-DB=2"));
  EXPECT_EQ(first.limits.seconds, 7U);
  EXPECT_EQ(first.limits.memoryMib, 64U);
  EXPECT_EQ(first.maxScore(), 8);
  EXPECT_THAT(first.points.at(1).findings, ElementsAre(Code::Leak));
  EXPECT_TRUE(first.quiz.at(0).options.at(1).correct);

  EXPECT_EQ(second.part, "One");
  EXPECT_EQ(second.arch, Architecture{80});
  EXPECT_EQ(second.limits.seconds, 5U);
  EXPECT_EQ(second.exercise, root() / "exercises/lesson2.cu");
  EXPECT_THAT(second.headers, ElementsAre(root() / "include/vec.h"));
  EXPECT_TRUE(second.harness.empty());
  EXPECT_EQ(second.maxScore(), 10);
}

TEST_F(Load, AnEmittedManifestLoadsAsTheSameCourse) {
  write("course.yaml", kEverything);
  const Course course = load();
  const Course again = parseCourse(root(), emitManifest(course));
  EXPECT_EQ(emitManifest(again), emitManifest(course));
  EXPECT_EQ(lessonHash(again, again.lessons[0]), lessonHash(course, course.lessons[0]));
  EXPECT_EQ(again.lessons[0].byHand.at(0).points.text(), "2.5");
  EXPECT_EQ(again.lessons[0].title, "null");
  EXPECT_THAT(again.lessons[0].hints, ElementsAre("two\nlines \\ \"quoted\""));
}

TEST_F(Load, AFileFromWindowsGivesTheSameCourse) {
  const std::string plain =
      kEverything +
      std::string("  - name: lesson3\n    title: T\n    closing: |\n      a\n\n      b\n");
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : plain) windows += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(emitManifest(parseCourse(root(), windows)), emitManifest(parseCourse(root(), plain)));
}

TEST_F(Load, ReportsEveryMistakeWithItsLineAndFix) {
  const std::string file = root() / "course.yaml";
  EXPECT_EQ(mistakeIn("  - name: lesson1\n    titel: First\n    kind: hots\n"),
            "the course has 2 mistakes\n\n" + file +
                ":5: `titel` is not a key of a lesson\n"
                "    5 |     titel: First\n"
                "      |     ^\n"
                "  Did you mean `title`?\n\n" +
                file +
                ":6: `kind` cannot be `hots`\n"
                "    6 |     kind: hots\n"
                "      |     ^\n"
                "  Did you mean `host`?");
}

TEST_F(Load, NamesEachKindOfMistake) {
  writeFile(outside("secret.h"), "");
  fs::create_symlink(outside("secret.h"), root() / "link.h");
  const std::pair<std::string, std::string> mistakes[] = {
      {"title: Again", ":6: `title` is given twice"},
      {"text: lessons/lesson1/leson.md", "Its folder has `lesson.md`"},
      {"headers: [../secret.h]", ":6: ../secret.h leaves the course"},
      {"headers: [link.h]", ":6: link.h leaves the course"},
      {"exercise: /etc/x.cu", ":6: /etc/x.cu leaves the course"},
      {"exercise: course.yaml", ":6: an exercise is a .cu file"},
      {"text: lessons\\lesson1\\lesson.md", "Use / in paths"},
      {"headers: [include/vec.h, include/vec.h]", "vec.h is listed already"},
      {"headers: [solutions/lesson1/solution.cu]", "is a solution or private, yet is handed out"},
      {"exercise: solutions/lesson1/solution.cu", "is an exercise, and is named twice"},
      {"flags: -O3 -DX", "each flag is an item of its own"},
      {"flags: [-arch=sm_80]", "Write `arch: 80`"},
      {"points: 2.125", "from 0.01 to 10000, with at most two decimals"},
      {"points: 0", "from 0.01 to 10000"},
      {"points: [{name: r, points: 1, by_hand: true}]", "no public points"},
      {"points: [{name: r, points: 1, by_hand: true, cases: A.*}]", "by hand have no `cases`"},
      {"points: [{name: r, points: 1, by_hand: true}, {name: a, points: 1, needs: r}]",
       "no group can need it"},
      {"points: [{name: r, points: 1, by_hand: true}, {name: R, points: 1}]", "two groups are"},
      {"points: []", "no public points"},
      {"points: [{name: a, points: 1, findings: [leaks]}]", "Did you mean `leak`?"},
      {"points: [{name: a, points: 1, findings: [caution]}]", "`caution`"},
      {"points: [{name: a, points: 1, needs: [a]}]", "no group above this one is named `a`"},
      {"points: [{name: a, points: 1}, {name: b, points: 1}]", "`a` already takes the cases"},
      {"limits: {seconds: -1}", "a whole number from 1"},
      {"needs_gpu: perhaps", "must be `true` or `false`"},
      {"hints: [a, b, c, d]", "at most three hints"},
      {"hints:\n      - Think: what is i?", ":7: an item of `hints` must be text"},
      {"closing: # one", "`closing` is empty"},
      {"quiz: [{question: q, options: [{text: a, why: b}, {text: c, why: d}]}]",
       "0 of these options"},
      {"quiz: [{question: q, options: [{text: a, why: no, not so}]}]", "a comma ends the text"},
      {"kind:\u00a0host\n    arch: 80", "has a no-break space"},
      {"kind: host\r    arch: 80", "LF or CRLF"},
      {"hints: [a", "this is not valid YAML"},
      {"kind: host\n\tarch: 80", "Indent with spaces"},
      {"kind: host\n  - {name: Lesson1, title: T}",
       ":7: there is already a lesson named `lesson1`"},
      {"kind: host\n  - {name: list, title: T}", "a command or a column of marks has it"},
      {"kind: host\n  - {name: ../x, title: T}", "cannot be a lesson's name"},
      {"kind: host\n  - {name: absent, title: T}", "there is no file solutions/absent/cases.cpp"},
      {"kind: host\n  - {title: T}", ":7: a lesson has no `name`"},
      {"kind: host\n---\ntitle: x", "a second YAML document"}};
  for (const auto& [line, message] : mistakes) {
    EXPECT_THAT(mistakeIn("  - name: lesson1\n    title: First\n    " + line + "\n"),
                HasSubstr(message))
        << line;
  }
}

TEST_F(Load, ANewerFormatIsTheOnlyComplaint) {
  write("course.yaml", "format: 2\nsomething_new: 1\n");
  EXPECT_THAT(errorOf([&] { load(); }),
              AllOf(HasSubstr("1 mistake"), HasSubstr("update the grader")));
}

TEST_F(Load, AnEmptyFileIsAMistake) {
  write("course.yaml", "");
  EXPECT_THAT(errorOf([&] { load(); }), HasSubstr(":1: the course must have keys and values"));
}

TEST_F(Load, ExercisesMayBeKeptElsewhere) {
  fs::create_directory(outside("drive"));
  fs::create_directory_symlink(outside("drive"), root() / "exercises");
  EXPECT_EQ(load().lessons.at(0).exercise, root() / "exercises/lesson1.cu");
}

}  // namespace
}  // namespace gridstride::course
