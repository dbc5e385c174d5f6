# Every library that a part may link. Each is packaged by both Debian and conda-forge, for x86-64
# and Arm, but for cmark-gfm on Arm: see bin/lib/unpack_cmark.sh.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
# Keeps fmt::format in <fmt/core.h>, where it was until fmt 12.2.
target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
find_package(GTest REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

# Defines TARGET from a header and its libraries. pkg-config cannot cope with a space in a prefix.
function(gridstride_find_library target header)
  string(MAKE_C_IDENTIFIER "${target}" name)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE "${${name}_INCLUDE_DIR}")
  foreach(library IN LISTS ARGN)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    target_link_libraries(${target} INTERFACE "${${library}_LIBRARY}")
  endforeach()
endfunction()

gridstride_find_library(lib::archive archive.h archive)
gridstride_find_library(lib::dw elfutils/libdwfl.h dw elf)
gridstride_find_library(lib::eigen eigen3/Eigen/Core)
gridstride_find_library(lib::ffi ffi.h ffi)
gridstride_find_library(lib::pugixml pugixml.hpp pugixml)
gridstride_find_library(lib::seccomp seccomp.h seccomp)
gridstride_find_library(lib::yaml yaml-cpp/yaml.h yaml-cpp)
gridstride_find_library(cmark::gfm cmark-gfm.h cmark-gfm-extensions cmark-gfm)

# Older releases of cmark-gfm include, for the type bool, a config.h that they do not install.
file(STRINGS "${cmark__gfm_INCLUDE_DIR}/cmark-gfm-core-extensions.h" wants_config
     REGEX "include \"config\\.h\"")
if(wants_config)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/cmark/config.h" CONTENT "#include <stdbool.h>\n")
  target_include_directories(cmark::gfm INTERFACE "${PROJECT_BINARY_DIR}/cmark")
endif()

# conda-forge has cpp-httplib's header alone. Debian builds it as a library, whose flags must match.
find_package(httplib QUIET CONFIG)
if(httplib_FOUND)
  # Before glibc 2.34, getaddrinfo_a is in a library of its own.
  target_link_libraries(httplib::httplib INTERFACE anl)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::httplib)
endif()
