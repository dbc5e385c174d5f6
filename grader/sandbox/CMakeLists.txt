# What the grader's side and the supervisor both need.
add_library(sandbox_orders OBJECT orders.cpp scratch.cpp)
gridstride_configure(sandbox_orders)

file(GLOB supervisor_sources CONFIGURE_DEPENDS supervisor/*.cpp)
gridstride_program(supervisor lib/gridstride SOURCES ${supervisor_sources}
                   USES sandbox_orders base lib::seccomp)

gridstride_part(sandbox USES base EXCLUDE "^(supervisor/|fixtures/|orders\\.cpp|scratch\\.cpp)")
target_sources(sandbox PRIVATE $<TARGET_OBJECTS:sandbox_orders>)
add_dependencies(sandbox supervisor)

if(BUILD_TESTING)
  gridstride_program(on_host tests SOURCES fixtures/on_host.cpp USES lib::seccomp)
  gridstride_program(probe tests SOURCES fixtures/probe.cpp USES sandbox)
  add_dependencies(sandbox_test probe on_host)
  # Where the probe's own libraries are, in a conda environment.
  cmake_path(GET seccomp_LIBRARY PARENT_PATH library_dir)
  target_compile_definitions(sandbox_test PRIVATE BUILD_LIBRARY_DIR="${library_dir}")

  function(confined_on host)
    add_test(NAME sandbox.${host}
             COMMAND on_host ${ARGN} -- $<TARGET_FILE:sandbox_test> --gtest_filter=Confined.*)
    set_tests_properties(sandbox.${host} PROPERTIES SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
  endfunction()
  confined_on(WithoutLandlock no-landlock)
  confined_on(OnGradescope linux-4.14 docker)
  confined_on(OnGvisorAndColab no-landlock filter-only no-pivot)
endif()
