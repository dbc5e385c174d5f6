gridstride_part(sim HOT USES ops ptx finding TEST_USES toolchain)

# At -O3, gcc 12 sees overlaps and unset members inside std::string that are not there.
target_compile_options(sim PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
