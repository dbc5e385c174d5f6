# Tests of the installed grader as a whole. Each entry installs it once and runs a suite on it.
if(NOT BUILD_TESTING)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gridstride_program(end_to_end_test tests SOURCES ${sources}
                   USES sandbox testing toolchain nlohmann_json::nlohmann_json GTest::gmock)
target_compile_definitions(end_to_end_test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}"
                                              USES_AVX2=$<BOOL:${GRIDSTRIDE_USE_AVX2}>)
add_dependencies(end_to_end_test grader on_host)

function(add_suite name filter)
  add_test(NAME end_to_end.${name} COMMAND end_to_end_test --gtest_filter=${filter})
  set_tests_properties(end_to_end.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

foreach(host RootWithoutNamespaces RootWithoutLandlock UserWithoutNamespaces UserWithoutLandlock
             RootOnGradescope)
  add_suite(${host} "Attempt.*/${host}")
endforeach()
add_suite(KnownHost "KnownHost.*")
add_suite(Unconfined "Unconfined.*")
add_suite(Installed "Installed.*")
add_suite(OldProcessor "OldProcessor.*")
add_suite(FirstRun "FirstRun.*")
