gridstride_part(classroom USES submissions authoring grading sandbox nlohmann_json::nlohmann_json
                               lib::pugixml
                TEST_NEEDS grader)

file(GLOB templates CONFIGURE_DEPENDS templates/*)
gridstride_share(classroom ${templates})

cmake_language(DEFER DIRECTORY "${PROJECT_SOURCE_DIR}" CALL target_link_libraries cli PUBLIC classroom)
