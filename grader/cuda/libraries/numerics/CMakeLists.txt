file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(numerics MODULE ${sources})
gridstride_configure(numerics)
set_target_properties(numerics PROPERTIES OUTPUT_NAME gridstride-numerics CXX_VISIBILITY_PRESET hidden
                                          LIBRARY_OUTPUT_DIRECTORY "${GRIDSTRIDE_LIB_DIR}")
target_include_directories(numerics SYSTEM PRIVATE "${lib__eigen_INCLUDE_DIR}/eigen3")
# Eigen aligns by the width of vectors unless it is told, and these files differ in that.
target_compile_definitions(numerics PRIVATE EIGEN_MPL2_ONLY EIGEN_NO_DEBUG EIGEN_MAX_ALIGN_BYTES=32)
# Only the product may use this processor's fused instructions, since it proves its results.
target_compile_options(numerics PRIVATE -O2 -ffp-contract=off -fno-math-errno)
set_source_files_properties(fused_product.cpp PROPERTIES COMPILE_OPTIONS "${GRIDSTRIDE_HOT_FLAGS}")
