gridstride_part(base USES fmt::fmt ICU::i18n ICU::uc nlohmann_json::nlohmann_json OpenSSL::Crypto
                          Threads::Threads)
# The vocabulary that lessons share with the grader: a name there may be added, but never changed.
file(GLOB public_headers CONFIGURE_DEPENDS include/gridstride/*.h)
gridstride_share(include/gridstride ${public_headers})
set_source_files_properties(layout.cpp PROPERTIES
                            COMPILE_DEFINITIONS GRIDSTRIDE_VERSION="${PROJECT_VERSION}")
# The supervisor and the worker link these, and would load ICU and OpenSSL with the rest of a unit.
set_source_files_properties(files.cpp names.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Every report with a finding waits for the catalogue to be parsed.
set_source_files_properties(catalogue.cpp PROPERTIES COMPILE_OPTIONS -O1)

file(GLOB languages CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" messages/*)
foreach(language IN LISTS languages)
  file(GLOB files CONFIGURE_DEPENDS ${language}/*.json)
  gridstride_share(${language} ${files})
endforeach()
