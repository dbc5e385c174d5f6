gridstride_part(authoring USES course gpu grading report student base lib::archive lib::yaml
                               nlohmann_json::nlohmann_json
                TEST_USES sandbox)

gridstride_share(templates templates/course.yaml templates/grader.sh templates/readme.md)
foreach(kind kernel host program 0.1.0)
  file(GLOB files CONFIGURE_DEPENDS templates/${kind}/*)
  gridstride_share(templates/${kind} ${files})
endforeach()
