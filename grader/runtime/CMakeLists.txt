gridstride_part(runtime USES sim ptx sandbox toolchain finding support)
add_dependencies(runtime worker)

# These see every access of every kernel. The rest waits for a socket.
set_source_files_properties(footprint.cpp ranges.cpp PROPERTIES
                            COMPILE_OPTIONS "${GRIDSTRIDE_HOT_FLAGS}")
