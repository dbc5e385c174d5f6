# One shared library holds the case API, the simulator, the runtime and GoogleTest, so a lesson's
# cases are one short compile that links nothing else.
gridstride_part(cases SHARED TEST_USES toolchain)
# Whole archives, since a lesson's cases may call what the library itself does not.
target_link_libraries(cases PRIVATE -Wl,--whole-archive GTest::gmock GTest::gtest report
                                    -Wl,--no-whole-archive cuda device exchange gpu ptx trace
                                    ${CMAKE_DL_LIBS})
target_include_directories(cases PUBLIC include)
target_link_options(cases PRIVATE -Wl,-z,defs -Wl,-Bsymbolic-functions)

# These loop over every element.
set_source_files_properties(buffer.cpp device_buffers.cpp inputs.cpp matchers.cpp readers.cpp
                            sharing.cpp tolerances.cpp touched_pieces.cpp writers.cpp
                            PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=off")

gridstride_program(gridstride-cases libexec SOURCES main.cpp USES cases)

file(GLOB public_headers CONFIGURE_DEPENDS include/gridstride/*.h)
gridstride_share(include/gridstride ${public_headers})

# A build folder may still have the internal headers that the first release shipped.
file(GLOB others "${GRIDSTRIDE_SHARE_DIR}/include/*")
list(FILTER others EXCLUDE REGEX "/gridstride$")
if(others)
  file(REMOVE_RECURSE ${others})
endif()
