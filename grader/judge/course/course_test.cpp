#include "judge/course/course.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "judge/course/keys.h"
#include "judge/course/stub.h"
#include "tests/helpers/sample_course.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::course {
namespace {

using test::errorOf;
using testing::HasSubstr;

class Sample : public testing::Test, protected test::SampleCourse {};

TEST_F(Sample, ALessonHasSeveralSpellings) {
  write("exercises/lesson2.cu", "");
  const fs::path before = fs::current_path();
  fs::current_path(root() / "lessons");
  const Course course = load();
  for (const std::string typed :
       {"lesson2", "Lesson2", "2", "02", "exercises/lesson2.cu", "lesson2.cu"}) {
    EXPECT_EQ(course.find(typed), &course.lessons[1]) << typed;
  }
  EXPECT_EQ(course.find((root() / "lessons/../exercises/lesson2.cu").string()), &course.lessons[1]);
  EXPECT_EQ(course.find("../exercises/lesson2.cu"), &course.lessons[1]);
  fs::current_path(before);
  EXPECT_EQ(course.find("3"), nullptr);
  EXPECT_THAT(errorOf([&] { course.lesson("leson1"); }), HasSubstr("Did you mean `lesson1`?"));
}

TEST_F(Sample, ANumberIsThatOfTheNameAndOtherwiseThePlace) {
  setLessons("  - {name: lesson3, title: T}\n");
  Course course = load();
  EXPECT_NE(course.find("3"), nullptr);
  EXPECT_EQ(course.find("1"), nullptr);
  course.lessons[0].name = "saxpy";
  EXPECT_NE(course.find("1"), nullptr);
}

TEST_F(Sample, AnotherFileOfTheSameNameIsNotTheExercise) {
  writeFile(outside("lesson1.cu"), "");
  EXPECT_THAT(errorOf([&] { load().lesson(outside("lesson1.cu").string()); }),
              HasSubstr("name the lesson too"));
}

TEST_F(Sample, TheNearestCourseIsFound) {
  EXPECT_EQ(findCourse(root() / "lessons/lesson1"), root());
  EXPECT_EQ(findCourse(outside("")), std::nullopt);
}

TEST_F(Sample, TheHashFollowsWhatDecidesAMark) {
  const auto hash = [&](const std::string& more) {
    setLessons("  - name: lesson1\n    title: T\n    " + more + "\n");
    const Course course = load();
    return lessonHash(course, course.lessons[0]);
  };
  const std::string plain = hash("");
  EXPECT_EQ(hash("hints: [a]"), plain);
  for (const char* change :
       {"points: 9", "flags: [-DX]", "arch: 80", "limits: {file_kib: 9}", "kind: host"}) {
    EXPECT_NE(hash(change), plain) << change;
  }
  write("solutions/lesson1/cases.cpp", "// changed\n");
  EXPECT_NE(hash(""), plain);
}

TEST_F(Sample, MarkersGiveTheStubAndTheSolution) {
  const Lesson lesson = load().lessons[0];
  EXPECT_EQ(stubText(lesson), kStub);
  EXPECT_EQ(solutionText(lesson), kSolution);
  EXPECT_TRUE(hidesAnswer(lesson));
  writeFile(lesson.solution, "\xEF\xBB\xBF// BEGIN SOLUTION\r\nx\r\n// END SOLUTION\r\ny\r\n");
  EXPECT_EQ(stubText(lesson), "y\n");
}

TEST_F(Sample, AMarkerThatWouldLeakTheAnswerIsRefused) {
  const Lesson lesson = load().lessons[0];
  for (const auto& [text, message] :
       {std::pair{"a\n// BEGIN SOLUTION\nb\n", ":2: `// BEGIN SOLUTION` has no"},
        {"// END SOLUTION\n", ":1: `// END SOLUTION` has no"},
        {"a\n//begin solution\n", ":2: a marker is exactly"},
        {"x = 1;  // STUB: x = 0;\n", ":1: a marker is exactly"}}) {
    writeFile(lesson.solution, text);
    EXPECT_THAT(errorOf([&] { stubText(lesson); }), HasSubstr(message));
  }
}

TEST(Keys, TheSchemaAndTheManualHaveThoseOfTheLoader) {
  const auto schema =
      nlohmann::json::parse(readFile(test::sourcePath("grader/judge/course/course.schema.json")));
  const std::string manual = readFile(test::sourcePath("docs/course-yaml.md"));
  const auto& parts = schema["definitions"];
  for (const auto& [object, keys] : {std::pair{&schema, kCourseKeys},
                                     {&parts["lesson"], kLessonKeys},
                                     {&parts["limits"], kLimitKeys},
                                     {&parts["group"], kGroupKeys},
                                     {&parts["speed"], kSpeedKeys},
                                     {&parts["question"], kQuestionKeys},
                                     {&parts["option"], kOptionKeys}}) {
    Keys described;
    for (const auto& property : (*object)["properties"].items())
      described.push_back(property.key());
    EXPECT_THAT(described, testing::UnorderedElementsAreArray(keys));
    EXPECT_EQ((*object)["additionalProperties"], false);
    for (const std::string& key : keys)
      EXPECT_NE(manual.find("`" + key + "`"), std::string::npos) << key;
  }
  EXPECT_EQ(parts["code"]["enum"].get<Keys>(), findingCodes());
  EXPECT_EQ(parts["library"]["enum"].get<Keys>(), kLibraries);
  EXPECT_EQ(parts["lesson"]["properties"]["kind"]["enum"].get<Keys>(), kKinds);
  EXPECT_EQ(parts["lesson"]["properties"]["build"]["enum"].get<Keys>(), kBuilds);
}

}  // namespace
}  // namespace gridstride::course
