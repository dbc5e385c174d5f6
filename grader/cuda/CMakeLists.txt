gridstride_part(cuda USES device ptx sandbox toolchain base ${CMAKE_DL_LIBS})
gridstride_first_use(worker cuda)
# Checks and handlers register themselves, so nothing refers to their files.
target_link_libraries(cuda INTERFACE $<TARGET_OBJECTS:cuda>)

# These see every access of every kernel, every word of an array, or every stream at each call. The
# rest waits for a socket.
set_source_files_properties(streams/footprint.cpp streams/ranges.cpp streams/schedule.cpp
                            checks/undefined_values.cpp
                            PROPERTIES COMPILE_OPTIONS "${GRIDSTRIDE_HOT_FLAGS}")
