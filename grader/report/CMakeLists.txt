gridstride_part(report USES finding support nlohmann_json::nlohmann_json)
