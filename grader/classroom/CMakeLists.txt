gridstride_part(classroom USES submissions authoring grading sandbox nlohmann_json::nlohmann_json
                               lib::pugixml
                TEST_NEEDS grader)

file(GLOB templates CONFIGURE_DEPENDS templates/*)
gridstride_share(classroom ${templates})
