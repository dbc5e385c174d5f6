# What the grader's side and the supervisor both need.
add_library(sandbox_orders OBJECT orders.cpp scratch.cpp)
gridstride_configure(sandbox_orders)

file(GLOB supervisor_sources CONFIGURE_DEPENDS supervisor/*.cpp)
gridstride_program(supervisor lib/gridstride SOURCES ${supervisor_sources}
                   USES sandbox_orders support lib::seccomp)

gridstride_part(sandbox USES support EXCLUDE "^(supervisor/|orders\\.cpp|scratch\\.cpp)")
target_sources(sandbox PRIVATE $<TARGET_OBJECTS:sandbox_orders>)
add_dependencies(sandbox supervisor)
