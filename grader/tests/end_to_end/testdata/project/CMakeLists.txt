# A project that builds in no time, for testing bin/grader and bin/test. Its grader is a script.
cmake_minimum_required(VERSION 3.22)
project(Small NONE)
add_custom_command(OUTPUT bin/program DEPENDS grader/program
                   COMMAND ${CMAKE_COMMAND} -E copy "${PROJECT_SOURCE_DIR}/grader/program" bin/grader
                   COMMAND ${CMAKE_COMMAND} -E touch bin/program
                   COMMAND sh -c "echo built tests=${BUILD_TESTING} >> ../../log" VERBATIM)
add_custom_target(grader ALL DEPENDS bin/program)
add_custom_target(worker ALL COMMAND sh -c "echo worker >> ../../log" VERBATIM)
add_custom_target(page COMMAND sh -c "echo page >> ../../log" VERBATIM)

enable_testing()
add_test(NAME passes COMMAND sh -c "exit 0")
add_test(NAME fails COMMAND sh -c "exit 1")
add_test(NAME absent COMMAND no-such-program)
add_test(NAME skips COMMAND sh -c "exit 77")
set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 77)
