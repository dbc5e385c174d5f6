#include "apps/authoring/starter.h"

#include "apps/authoring/grader_sources.h"
#include "base/layout.h"
#include "base/templates.h"

namespace gridstride::authoring {

Files starterFiles(const course::Course& course) {
  // One file, so that an update leaves no source of the old grader behind for the build to find.
  // Hidden, so that `grader class` does not open it when a student hands in the whole folder.
  const fs::path sources = "bin/.gridstride.tar.gz";
  Files files = {
      {"README.md", fillTemplate("templates/readme.md", {{"TITLE", course.title}})},
      {"bin/grader", readFile(shareDir() / "templates/grader.sh")},
      {"bin/.gitattributes", "# A clone made on Windows is run on Linux.\n* -text\n"},
      {"colab.ipynb", readFile(shareDir() / "source/docs/colab.ipynb")},
  };
  for (const auto& entry : fs::directory_iterator(shareDir() / "source/.devcontainer")) {
    files[".devcontainer" / entry.path().filename()] = readFile(entry);
  }
  if (!course.isHandout || !fs::exists(course.root / sources)) {
    files[sources] = packed(graderSources());
    return files;
  }
  files[sources] = {};
  for (auto& [name, contents] : files) {
    if (fs::is_regular_file(course.root / name)) contents = readFile(course.root / name);
  }
  return files;
}

}  // namespace gridstride::authoring
