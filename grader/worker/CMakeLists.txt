gridstride_find_library(lib::elf gelf.h elf)

# The worker takes the place of some of libc's functions, so it is a program and no library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gridstride_program(worker lib/gridstride SOURCES ${sources}
                   USES lib::dw lib::elf lib::ffi Threads::Threads
                        ${CMAKE_DL_LIBS})
set_target_properties(worker PROPERTIES ENABLE_EXPORTS ON)
# Binding a symbol on first use would save registers on the stack that the student is about to get.
target_link_options(worker PRIVATE -Wl,-z,now)
target_compile_options(worker PRIVATE -fno-builtin -fasynchronous-unwind-tables)
set_source_files_properties(accesses.cpp heap.cpp own_heap.cpp undefined_uses.cpp PROPERTIES
                            COMPILE_OPTIONS -O2)

# The grader compiles the stand-in for the toolkit that it finds. This target is for the linter.
file(GLOB stand_in CONFIGURE_DEPENDS stand_in/*.cpp)
add_library(stand_in OBJECT EXCLUDE_FROM_ALL ${stand_in})
gridstride_configure(stand_in)
target_link_libraries(stand_in PRIVATE cuda::headers)
gridstride_share(stand_in/worker/stand_in ${stand_in} stand_in/call.h)
gridstride_share(stand_in/runtime ../runtime/protocol.h)
