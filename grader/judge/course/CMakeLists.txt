gridstride_part(course USES toolchain base lib::yaml
                TEST_USES nlohmann_json::nlohmann_json)
gridstride_share(templates course.schema.json)
