# The toolkit that the grader uses by default: GRIDSTRIDE_CUDA_ROOT, and the target cuda::headers.
# CMake's own CUDA language is not enabled, since the build runs no nvcc.
find_program(GRIDSTRIDE_NVCC nvcc HINTS ENV GRIDSTRIDE_CUDA PATHS /usr/local/cuda PATH_SUFFIXES bin
             DOC "nvcc 12 or later" REQUIRED)

# Sets GRIDSTRIDE_CUDA_ROOT and runtime_header, if the program lies in a toolkit's bin folder.
function(find_toolkit_around nvcc)
  file(REAL_PATH "${nvcc}" nvcc)
  cmake_path(GET nvcc PARENT_PATH bin)
  cmake_path(GET bin PARENT_PATH root)
  file(GLOB headers "${root}/targets/*/include/cuda_runtime_api.h" "${root}/include/cuda_runtime_api.h")
  if(headers AND EXISTS "${bin}/nvcc" AND EXISTS "${bin}/ptxas")
    list(GET headers -1 header)
    set(GRIDSTRIDE_CUDA_ROOT "${root}" PARENT_SCOPE)
    set(runtime_header "${header}" PARENT_SCOPE)
  endif()
endfunction()

# The nvcc on PATH is often a script or ccache, far from the toolkit; the real one says where it is.
# Debian's is a script too, but there the headers lie around the script, so that is tried first.
find_toolkit_around("${GRIDSTRIDE_NVCC}")
if(NOT runtime_header)
  execute_process(COMMAND "${GRIDSTRIDE_NVCC}" --dryrun -ccbin "${CMAKE_CXX_COMPILER}" -E probe.cu
                  OUTPUT_QUIET ERROR_VARIABLE steps)
  if(steps MATCHES "#\\$ _HERE_=([^\n]+)")
    find_toolkit_around("${CMAKE_MATCH_1}/nvcc")
  endif()
endif()
if(NOT runtime_header)
  message(FATAL_ERROR "${GRIDSTRIDE_NVCC} belongs to no toolkit with ptxas and the runtime's headers. "
                      "Name a whole toolkit's nvcc with -DGRIDSTRIDE_NVCC.")
endif()

file(STRINGS "${runtime_header}" cuda_version REGEX "^#define +CUDART_VERSION +[0-9]+")
string(REGEX MATCH "[0-9]+" cuda_version "${cuda_version}")
if(cuda_version LESS 12000)
  message(FATAL_ERROR "${GRIDSTRIDE_NVCC} is older than CUDA 12. bin/grader can install a newer one.")
endif()
message(STATUS "Found CUDA: ${GRIDSTRIDE_CUDA_ROOT}")

cmake_path(GET runtime_header PARENT_PATH GRIDSTRIDE_CUDA_INCLUDE_DIR)
add_library(cuda::headers INTERFACE IMPORTED)
target_include_directories(cuda::headers INTERFACE "${GRIDSTRIDE_CUDA_INCLUDE_DIR}")
