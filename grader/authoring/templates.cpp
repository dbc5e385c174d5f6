#include "authoring/templates.h"

#include <yaml-cpp/yaml.h>

#include "support/layout.h"

namespace gridstride::authoring {

std::string fillTemplate(const fs::path& file, const std::string& name, const std::string& title) {
  std::string text = readFile(shareDir() / "templates" / file);
  for (const auto& [mark, value] : {std::pair{"@NAME@", name}, {"@TITLE@", title}}) {
    for (auto at = text.find(mark); at != std::string::npos;
         at = text.find(mark, at + value.size())) {
      text.replace(at, std::string_view(mark).size(), value);
    }
  }
  return text;
}

std::string yamlText(const std::string& text) {
  YAML::Emitter out;
  out << text;
  return out.c_str();
}

}  // namespace gridstride::authoring
