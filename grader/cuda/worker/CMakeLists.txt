gridstride_find_library(lib::elf gelf.h elf)

# The worker takes the place of some of libc's functions, so it is a program and no library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gridstride_program(worker lib/gridstride SOURCES ${sources}
                   USES base lib::dw lib::elf lib::ffi Threads::Threads
                        ${CMAKE_DL_LIBS})
set_target_properties(worker PROPERTIES ENABLE_EXPORTS ON)
# Binding a symbol on first use would save registers on the stack that the student is about to get.
target_link_options(worker PRIVATE -Wl,-z,now)
target_compile_options(worker PRIVATE -fno-builtin -fasynchronous-unwind-tables)
# They are not joined in a unit: one inlined in another would see the wrong return address.
set_source_files_properties(accesses.cpp allocators.cpp heap.cpp memory_functions.cpp own_heap.cpp
                            proof.cpp shadow.cpp steps.cpp undefined_uses.cpp watch.cpp
                            PROPERTIES COMPILE_OPTIONS -O3 SKIP_UNITY_BUILD_INCLUSION ON)
