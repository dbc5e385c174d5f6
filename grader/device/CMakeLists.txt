gridstride_part(device HOT USES ops ptx base TEST_USES toolchain)
# Checks register themselves, so nothing else would make the linker keep them.
target_link_libraries(device INTERFACE $<TARGET_OBJECTS:device>)

# A kernel is translated once.
file(GLOB translation CONFIGURE_DEPENDS quick/translate/*.cpp)
set_source_files_properties(${translation} PROPERTIES COMPILE_OPTIONS -O1)
