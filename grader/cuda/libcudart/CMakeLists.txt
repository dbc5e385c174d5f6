# The grader compiles the stand-in for the toolkit that it finds. This target is for the linter.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(stand_in OBJECT EXCLUDE_FROM_ALL ${sources})
gridstride_configure(stand_in)
target_link_libraries(stand_in PRIVATE cuda::headers)

file(GLOB headers CONFIGURE_DEPENDS *.h)
gridstride_share(stand_in/cuda/libcudart ${sources} ${headers})
gridstride_share(stand_in/cuda/protocol ../protocol/protocol.h ../protocol/messages.h
                 ../protocol/calls.h ../protocol/graphs.h ../protocol/textures.h)
gridstride_share(stand_in/base ../../base/target.h)
gridstride_share(stand_in/device/memory ../../device/memory/tensor_map.h)
