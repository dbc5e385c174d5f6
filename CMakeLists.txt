cmake_minimum_required(VERSION 3.22)
project(Gridstride VERSION 0.1.0 LANGUAGES CXX)

option(BUILD_TESTING "Build the unit tests and benchmarks" ON)
option(GRIDSTRIDE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Programs find our libraries relative to themselves, so the tree is installed as it was built.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
add_link_options(LINKER:--as-needed)
# conda-forge's linker looks for a library's own dependencies only under its sysroot.
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
  add_link_options("LINKER:-rpath-link,${prefix}/lib")
endforeach()
# A mark is the same on every machine, so Arm computes as x86-64 does.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  add_compile_options(-fsigned-char -ffp-contract=off -Wno-psabi)
endif()
# conda-forge's libraries need gcc 14's libstdc++, which is there at run time but not beside an older gcc.
if(CMAKE_PREFIX_PATH AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
  add_link_options(LINKER:--allow-shlib-undefined)
endif()

include(GNUInstallDirs)
include(cmake/Parts.cmake)
include(cmake/Fuzzers.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Cuda.cmake)

if(BUILD_TESTING)
  enable_testing()
  include(GoogleTest)
endif()

foreach(folder IN LISTS GRIDSTRIDE_FOLDERS)
  add_subdirectory("${folder}")
endforeach()

include(cmake/Sanitizers.cmake)
include(cmake/Unity.cmake)
include(cmake/Install.cmake)
