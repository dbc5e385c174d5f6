# One library and one test program for each folder of grader/ that has a CMakeLists.txt. Which part
# may include which is held by tests/structure.
#
# The build tree mirrors the installed one (bin/, lib/gridstride/, share/gridstride/), so the grader
# finds its files in the same way in both; see base/layout.h.

set(GRIDSTRIDE_LIB_DIR "${PROJECT_BINARY_DIR}/lib/gridstride")
set(GRIDSTRIDE_SHARE_DIR "${PROJECT_BINARY_DIR}/share/gridstride")

file(GLOB_RECURSE GRIDSTRIDE_FOLDERS CONFIGURE_DEPENDS grader/CMakeLists.txt)
list(FILTER GRIDSTRIDE_FOLDERS EXCLUDE REGEX "/grader/.*/(testdata|node_modules)/")
list(TRANSFORM GRIDSTRIDE_FOLDERS REPLACE "/CMakeLists\\.txt$" "")

# With no build type, only the simulator is optimised: the rest waits for nvcc, and a student's
# first build is much shorter for it.
set(GRIDSTRIDE_HOT_FLAGS -O3 -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # At -O3, gcc 12 sees overlaps and unset members inside std::string that are not there.
  list(APPEND GRIDSTRIDE_HOT_FLAGS -Wno-restrict -Wno-maybe-uninitialized)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT CMAKE_CROSSCOMPILING)
  include(CheckCXXSourceRuns)
  check_cxx_source_runs([[
    int main() {
      return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi2"));
    }]] GRIDSTRIDE_USE_AVX2)
  if(GRIDSTRIDE_USE_AVX2)
    list(APPEND GRIDSTRIDE_HOT_FLAGS -march=x86-64-v3)
    add_library(processor_check OBJECT cmake/processor_check.cpp)
  endif()
endif()

# Gives a target the project's include root and warnings.
function(gridstride_configure target)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/grader"
                                              "${PROJECT_SOURCE_DIR}/grader/base/include")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                                           $<$<BOOL:${GRIDSTRIDE_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^13\\.")
    # gcc 13 takes any reference that a temporary's method returns for one into that temporary.
    target_compile_options(${target} PRIVATE -Wno-dangling-reference)
  endif()
  set_property(GLOBAL APPEND PROPERTY GRIDSTRIDE_TARGETS ${target})
endfunction()

# The .cpp files below the current folder, less those of subfolders with their own CMakeLists.txt.
function(gridstride_own_sources result)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  foreach(folder IN LISTS GRIDSTRIDE_FOLDERS)
    cmake_path(RELATIVE_PATH folder)
    if(NOT folder MATCHES "^\\.")
      list(FILTER sources EXCLUDE REGEX "^${folder}/")
    endif()
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# gridstride_part(NAME [HOT] [SHARED] [USES target...] [TEST_USES target...] [TEST_NEEDS target...]
#                 [EXCLUDE regex])
#
# Builds the folder's own sources into the library NAME, and its *_test.cpp files into NAME_test.
# TEST_NEEDS names programs that the tests run. Files under testdata/, main.cpp and *_fuzzer.cpp
# are left out, as is whatever matches EXCLUDE.
function(gridstride_part name)
  cmake_parse_arguments(arg "HOT;SHARED" "EXCLUDE" "USES;TEST_USES;TEST_NEEDS" ${ARGN})
  gridstride_own_sources(sources)
  list(FILTER sources EXCLUDE REGEX "(^|/)(testdata/|node_modules/|main\\.cpp$)|_fuzzer\\.cpp$")
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  set(tests ${sources})
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")

  if(arg_SHARED)
    add_library(${name} SHARED ${sources})
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GRIDSTRIDE_LIB_DIR}")
  else()
    add_library(${name} STATIC ${sources})
  endif()
  set_target_properties(${name} PROPERTIES OUTPUT_NAME gridstride-${name})
  gridstride_configure(${name})
  target_link_libraries(${name} PUBLIC ${arg_USES})
  if(arg_HOT)
    target_compile_options(${name} PRIVATE ${GRIDSTRIDE_HOT_FLAGS})
    if(GRIDSTRIDE_USE_AVX2)
      target_sources(${name} PUBLIC $<TARGET_OBJECTS:processor_check>)
    endif()
  endif()
  gridstride_fuzzers(${name})
  set_property(GLOBAL APPEND PROPERTY GRIDSTRIDE_PARTS ${name})

  if(BUILD_TESTING AND tests)
    gridstride_test(${name}_test ${name} SOURCES ${tests} USES ${name} ${arg_TEST_USES})
    if(arg_TEST_NEEDS)
      add_dependencies(${name}_test ${arg_TEST_NEEDS})
    endif()
  endif()
endfunction()

# gridstride_program(NAME FOLDER SOURCES file... [USES target...])
#
# A program in FOLDER of the build tree: bin, libexec or lib/gridstride are installed, tests is not.
function(gridstride_program name folder)
  cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  gridstride_configure(${name})
  target_link_libraries(${name} PRIVATE ${arg_USES})
  if(folder STREQUAL "bin" AND GRIDSTRIDE_USE_AVX2)
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:processor_check>)
  endif()
  set_target_properties(${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
endfunction()

# gridstride_first_use(TARGET USER)
#
# USER's code calls requireBuilt("TARGET") before it needs TARGET, so bin/grader can leave that out
# until then. It stays in `all`, and so in every installation. Tests do not go through bin/grader.
function(gridstride_first_use target user)
  if(BUILD_TESTING)
    add_dependencies(${user} ${target})
  endif()
endfunction()

# gridstride_test(NAME PREFIX SOURCES file... [USES target...])
#
# A GoogleTest program, whose tests ctest knows as PREFIX.Suite.Test.
function(gridstride_test name prefix)
  gridstride_program(${name} tests ${ARGN})
  target_link_libraries(${name} PRIVATE testing GTest::gmock_main)
  gtest_discover_tests(${name} TEST_PREFIX "${prefix}." DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
endfunction()

# gridstride_share(FOLDER file...)
#
# Keeps a copy of each file in share/gridstride/FOLDER.
function(gridstride_share folder)
  foreach(file IN LISTS ARGN)
    get_filename_component(name "${file}" NAME)
    configure_file("${file}" "${GRIDSTRIDE_SHARE_DIR}/${folder}/${name}" COPYONLY)
  endforeach()
endfunction()
