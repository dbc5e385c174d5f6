#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "tests/helpers/source_tree.h"
#include "tests/structure/sources.h"

// A handout has no docs/ folder, and a program may be run outside any course. So what people are
// told names a page only as `grader read docs/NAME.md`, which works everywhere.
namespace gridstride::test {
namespace {

std::vector<std::string> pagesOutOfReach(const std::string& text) {
  const std::string command = "grader read ";
  std::vector<std::string> pages;
  for (std::size_t at = 0; (at = text.find("docs/", at)) != text.npos; ++at) {
    const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789./-#", at);
    const std::string page = text.substr(at, end - at);
    const bool isAPage = page.find(".md") != page.npos;
    const bool isRead = std::string_view(text).substr(0, at).ends_with(command);
    if (isAPage && !(isRead && fs::is_regular_file(sourcePath() / page))) pages.push_back(page);
  }
  return pages;
}

TEST(Manual, APageIsInReachOnlyThroughTheCommand) {
  EXPECT_THAT(pagesOutOfReach("docs/run.md has it; `grader read docs/setup.md`; "
                              "`grader read docs/none.md`; `grader read docs/run.md#top`"),
              testing::ElementsAre("docs/run.md", "docs/none.md", "docs/run.md#top"));
}

TEST(Manual, NoMessageNamesAPageThatIsOutOfReach) {
  for (const SourceFile& file : graderSources()) {
    if (file.isTest()) continue;
    EXPECT_THAT(pagesOutOfReach(file.text), testing::IsEmpty()) << file.path;
  }
  std::vector<fs::path> files = {sourcePath("course.yaml")};
  for (const char* folder :
       {"bin", "lessons", "solutions", "grader/base/messages", "grader/apps/authoring/templates",
        "grader/apps/ci/templates", "grader/apps/web/page/src"}) {
    for (const auto& entry : fs::recursive_directory_iterator(sourcePath(folder))) {
      if (entry.is_regular_file()) files.push_back(entry);
    }
  }
  for (const fs::path& file : files) {
    const std::string text = readFile(file);
    for (const std::string_view line : splitLines(text)) {
      if (trim(line).starts_with(file.extension() == ".md" ? "<!--" : "# ")) continue;
      EXPECT_THAT(pagesOutOfReach(std::string(line)), testing::IsEmpty()) << file;
    }
  }
}

}  // namespace
}  // namespace gridstride::test
