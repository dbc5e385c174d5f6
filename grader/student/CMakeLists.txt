gridstride_part(student USES course grading report support cmark::gfm nlohmann_json::nlohmann_json Threads::Threads)
