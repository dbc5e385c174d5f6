gridstride_part(runtime USES sim ptx sandbox toolchain finding support)
add_dependencies(runtime worker)

# These see every access of every kernel, or every word of an array. The rest waits for a socket.
set_source_files_properties(footprint.cpp marks.cpp ranges.cpp undefined_values.cpp PROPERTIES
                            COMPILE_OPTIONS "${GRIDSTRIDE_HOT_FLAGS}")
