gridstride_part(run USES runtime gpu report toolchain ptx support nlohmann_json::nlohmann_json
                TEST_NEEDS grader)
