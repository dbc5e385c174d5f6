#include "apps/web/markdown.h"

#include <openssl/evp.h>

#include <map>

#include "apps/student/markdown.h"
#include "apps/student/markdown_tree.h"
#include "base/paths.h"
#include "base/text.h"

namespace gridstride::web {
namespace {

constexpr std::uintmax_t kMaxImageBytes = 8 << 20;

std::string base64(std::string_view bytes) {
  std::string text(4 * ((bytes.size() + 2) / 3) + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
  return text;
}

// The file that a link in the lesson's text means, with symbolic links followed.
fs::path targetOf(const std::string& path, const course::Lesson& lesson) {
  std::error_code unreachable;
  return fs::canonical(lesson.text.parent_path() / path, unreachable);
}

bool isPublic(const fs::path& file, const course::Course& course, const course::Lesson& lesson) {
  const auto isIn = [&](const fs::path& folder) {
    return isWithin(file, fs::weakly_canonical(folder));
  };
  return (isIn(course.root / "lessons") || isIn(lesson.text.parent_path())) &&
         !isIn(course.root / "solutions") && fs::is_regular_file(file);
}

std::optional<std::string> imageUrl(std::string_view url, const course::Course& course,
                                    const course::Lesson& lesson) {
  static const std::map<std::string, std::string> kTypes = {{".svg", "svg+xml"}, {".png", "png"},
                                                            {".jpg", "jpeg"},    {".jpeg", "jpeg"},
                                                            {".gif", "gif"},     {".webp", "webp"}};
  const fs::path file = targetOf(student::pathOfLink(url), lesson);
  const auto type = kTypes.find(lowerCase(file.extension().string()));
  if (type == kTypes.end() || !isPublic(file, course, lesson) ||
      fs::file_size(file) > kMaxImageBytes) {
    return std::nullopt;
  }
  return "data:image/" + type->second + ";base64," + base64(readFile(file));
}

std::optional<std::string> linkUrl(std::string_view url, const course::Course& course,
                                   const course::Lesson& lesson) {
  for (const std::string_view scheme : {"https://", "http://", "mailto:"}) {
    if (url.starts_with(scheme)) return std::string(url);
  }
  const fs::path file = targetOf(student::pathOfLink(url), lesson);
  for (const course::Lesson& other : course.lessons) {
    if (file == fs::weakly_canonical(other.text)) return "#" + other.name;
  }
  for (const fs::path& other : otherTexts(course, lesson)) {
    if (file == other) return "#" + lesson.name + "/" + other.stem().string();
  }
  return std::nullopt;
}

// Puts the node's children in its place.
void unwrap(cmark_node* node) {
  while (cmark_node* child = cmark_node_first_child(node)) cmark_node_insert_before(node, child);
  cmark_node_free(node);
}

// So that "vector<float>" outside backticks keeps its second half.
void showAsText(cmark_node* html) {
  if (!trim(cmark_node_get_literal(html)).starts_with("<!--")) {
    cmark_node* text = cmark_node_new(CMARK_NODE_TEXT);
    cmark_node_set_literal(text, cmark_node_get_literal(html));
    if (cmark_node_get_type(html) == CMARK_NODE_HTML_BLOCK) {
      cmark_node* paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
      cmark_node_append_child(paragraph, text);
      text = paragraph;
    }
    cmark_node_insert_before(html, text);
  }
  cmark_node_free(html);
}

// Inner nodes first, so that changing one never disturbs one that is still to come.
void confine(cmark_node* node, const course::Course& course, const course::Lesson& lesson) {
  for (cmark_node* child : student::children(node)) confine(child, course, lesson);
  const cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE) {
    showAsText(node);
  } else if (type == CMARK_NODE_IMAGE || type == CMARK_NODE_LINK) {
    const auto resolve = type == CMARK_NODE_IMAGE ? imageUrl : linkUrl;
    if (const auto url = resolve(cmark_node_get_url(node), course, lesson)) {
      cmark_node_set_url(node, url->c_str());
    } else {
      unwrap(node);
    }
  }
}

}  // namespace

std::set<fs::path> otherTexts(const course::Course& course, const course::Lesson& lesson) {
  std::set<fs::path> files;
  for (const std::string& path : student::linkedPaths(readFile(lesson.text))) {
    const fs::path file = targetOf(path, lesson);
    if (file.extension() == ".md" && isPublic(file, course, lesson)) files.insert(file);
  }
  for (const course::Lesson& each : course.lessons) files.erase(fs::weakly_canonical(each.text));
  return files;
}

std::string renderMarkdown(std::string_view markdown, const course::Course& course,
                           const course::Lesson& lesson) {
  const student::MarkdownTree tree(markdown);
  confine(tree.root(), course, lesson);
  return tree.html();
}

}  // namespace gridstride::web
