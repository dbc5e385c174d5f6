gridstride_part(ops HOT USES ptx)
# Nothing reads the host's exception flags, and keeping them exact stops loops from vectorising.
target_compile_options(ops PRIVATE -fno-trapping-math)
# Nothing refers to a file that registers its own rows, so a linker would leave it in the archive.
target_link_libraries(ops INTERFACE $<TARGET_OBJECTS:ops>)
# Wide vectors are passed only between functions of one file, so their calling convention is no matter.
target_compile_options(ops PRIVATE -Wno-psabi)
