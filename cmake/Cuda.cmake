# The toolkit that the grader uses by default: GRIDSTRIDE_CUDA_ROOT, and the target cuda::headers.
# CMake's own CUDA language is not enabled, since the build runs no nvcc.
find_program(GRIDSTRIDE_NVCC nvcc HINTS ENV GRIDSTRIDE_CUDA PATHS /usr/local/cuda PATH_SUFFIXES bin
             DOC "nvcc 12 or later" REQUIRED)
file(REAL_PATH "${GRIDSTRIDE_NVCC}" nvcc)
cmake_path(GET nvcc PARENT_PATH nvcc_folder)
cmake_path(GET nvcc_folder PARENT_PATH GRIDSTRIDE_CUDA_ROOT)

file(GLOB runtime_headers "${GRIDSTRIDE_CUDA_ROOT}/targets/*/include/cuda_runtime_api.h")
list(APPEND runtime_headers "${GRIDSTRIDE_CUDA_ROOT}/include/cuda_runtime_api.h")
list(GET runtime_headers 0 runtime_header)
file(STRINGS "${runtime_header}" cuda_version REGEX "^#define +CUDART_VERSION +[0-9]+")
string(REGEX MATCH "[0-9]+" cuda_version "${cuda_version}")
if(cuda_version LESS 12000)
  message(FATAL_ERROR "${nvcc} is older than CUDA 12. bin/grader can install a newer one.")
endif()

cmake_path(GET runtime_header PARENT_PATH GRIDSTRIDE_CUDA_INCLUDE_DIR)
add_library(cuda::headers INTERFACE IMPORTED)
target_include_directories(cuda::headers INTERFACE "${GRIDSTRIDE_CUDA_INCLUDE_DIR}")
