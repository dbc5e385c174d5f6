if(NOT BUILD_TESTING)
  return()
endif()

gridstride_part(differential USES gpu ops ptx device base TEST_USES cuda toolchain TEST_NEEDS worker)
# It draws some ten million operands.
set_source_files_properties(operands.cpp tensor_operands.cpp PROPERTIES COMPILE_OPTIONS -O2)

add_executable(differential_tool main.cpp)
gridstride_configure(differential_tool)
target_link_libraries(differential_tool PRIVATE differential)
set_target_properties(differential_tool PROPERTIES OUTPUT_NAME differential
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
