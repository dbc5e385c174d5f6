gridstride_part(student USES course support nlohmann_json::nlohmann_json Threads::Threads)
