gridstride_part(device HOT USES ops ptx base TEST_USES toolchain)
# Checks register themselves, so nothing else would make the linker keep them.
target_link_libraries(device INTERFACE $<TARGET_OBJECTS:device>)

# A kernel is decoded and translated once, and a finding is worded once.
file(GLOB translation CONFIGURE_DEPENDS quick/translate/*.cpp)
set_source_files_properties(${translation} engine/build_policy.cpp engine/call_graph.cpp
                            engine/data_flow.cpp engine/decode.cpp engine/decoder.cpp engine/flow.cpp
                            engine/fusion.cpp engine/hazards.cpp checks/ending_check.cpp
                            checks/texture_check.cpp checks/stale_texel_check.cpp textures/texel_op.cpp
                            checks/hazard_check.cpp checks/race_wording.cpp checks/stray_pointer.cpp
                            checks/tensor_check.cpp engine/steps/mma.cpp
                            checks/flight_reports.cpp checks/mbarrier_check.cpp checks/flight_groups.cpp
                            engine/sleep.cpp engine/steps/async_store.cpp engine/steps/bulk_copy.cpp
                            engine/steps/mbarrier_steps.cpp engine/steps/tensor_box.cpp
                            engine/steps/bulk_reduction.cpp
                            checks/cluster_check.cpp engine/shared_layout.cpp
                            PROPERTIES COMPILE_OPTIONS -O1)

# Few kernels launch others.
file(GLOB children CONFIGURE_DEPENDS children/*.cpp)
list(FILTER children EXCLUDE REGEX "(_test|grid_races|grid_order)\\.cpp$")
set_source_files_properties(${children} PROPERTIES COMPILE_OPTIONS -O1)

# One unit with the engine would take the compiler too much memory, and keep one core busy alone.
file(GLOB quick CONFIGURE_DEPENDS quick/*.cpp)
list(FILTER quick EXCLUDE REGEX "_test\\.cpp$")
set_source_files_properties(${quick} PROPERTIES UNITY_GROUP quick)

# The time model sees only a sample of each launch.
file(GLOB timing CONFIGURE_DEPENDS timing/*.cpp)
list(FILTER timing EXCLUDE REGEX "_test\\.cpp$")
set_source_files_properties(${timing} PROPERTIES COMPILE_OPTIONS -O1 UNITY_GROUP timing)
