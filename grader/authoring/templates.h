#pragma once

#include <string>

#include "support/files.h"

namespace gridstride::authoring {

// A file of share/gridstride/templates, with `name` and `title` for each @NAME@ and @TITLE@.
std::string fillTemplate(const fs::path& file, const std::string& name = {},
                         const std::string& title = {});

// Text as a YAML value, in quotes only if it needs them.
std::string yamlText(const std::string& text);

}  // namespace gridstride::authoring
