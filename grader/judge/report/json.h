#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "judge/report/result.h"

namespace gridstride {

// As its id and arguments, without wording it. One that is plain is its text.
void to_json(nlohmann::json& json, const Message& message);
void from_json(const nlohmann::json& json, Message& message);

}  // namespace gridstride

namespace gridstride::report {

// For embedding a result in other JSON: `json["result"] = result`, and `json.get<Result>()`, which
// throws nlohmann::json::exception or Error on the wrong shape.
void to_json(nlohmann::json& json, const Result& value);
void from_json(const nlohmann::json& json, Result& value);

void to_json(nlohmann::json& json, const Launch& value);
void from_json(const nlohmann::json& json, Launch& value);

// Indented text with a final newline. Bytes that are not UTF-8 become U+FFFD.
std::string dump(const nlohmann::json& json);

}  // namespace gridstride::report
