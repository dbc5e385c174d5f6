# Programs link against this in the place of NVIDIA's libraries. It needs none of their headers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(libraries MODULE ${sources})
gridstride_configure(libraries)
set_target_properties(libraries PROPERTIES OUTPUT_NAME gridstride-libraries CXX_VISIBILITY_PRESET hidden
                                           VISIBILITY_INLINES_HIDDEN ON
                                           LIBRARY_OUTPUT_DIRECTORY "${GRIDSTRIDE_LIB_DIR}")
add_dependencies(libraries numerics)
gridstride_first_use(libraries cuda)
