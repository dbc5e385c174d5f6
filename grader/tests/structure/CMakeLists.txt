# Tests of the sources themselves: which part includes which, the catalogue against the code, and
# the conda recipe against the build.
if(BUILD_TESTING)
  gridstride_part(structure USES sandbox testing lib::yaml nlohmann_json::nlohmann_json)
endif()
