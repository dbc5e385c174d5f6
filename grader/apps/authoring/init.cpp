#include "apps/authoring/init.h"

#include "apps/authoring/handout.h"
#include "apps/authoring/inventory.h"
#include "apps/authoring/starter.h"
#include "base/layout.h"
#include "base/templates.h"
#include "judge/course/emit.h"
#include "judge/course/stub.h"

namespace gridstride::authoring {
namespace {

constexpr const char* kSchema = "course.schema.json";

// The manifest, with its first line telling editors of the schema beside it.
void addManifest(std::string text, Files& files) {
  const std::string directive = "# yaml-language-server: $schema=";
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.starts_with(directive)) text.erase(0, text.find('\n') + 1);
  files[course::kManifest] = directive + kSchema + '\n' + text;
  files[kSchema] = readFile(shareDir() / "templates" / kSchema);
}

}  // namespace

void initCourse(const course::Course& source, const fs::path& folder) {
  Files starter = starterFiles(source);
  if (source.isHandout)
    return writeCopy(folder, handoutFiles(source, source, Receipt::read(source.root), starter));
  Files files = editorFiles(source);
  addManifest(readFile(source.root / course::kManifest), files);
  for (const course::Lesson& lesson : source.lessons) {
    for (const fs::path& file : allFiles(source, lesson))
      files[source.relative(file)] = readFile(file);
    for (const course::Lesson& file : course::eachFile(lesson)) {
      files[source.relative(file.exercise)] = course::stubText(file);
    }
  }
  files.merge(starter);
  writeCopy(folder, files);
}

void initEmptyCourse(const fs::path& folder) {
  const fs::path named = fs::weakly_canonical(fs::absolute(folder) / "x").parent_path();
  Files files;
  addManifest(
      fillTemplate("templates/course.yaml", {{"TITLE", course::yamlText(named.filename())}}),
      files);
  writeCopy(folder, files);
}

}  // namespace gridstride::authoring
