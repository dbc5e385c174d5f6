gridstride_part(gpu USES finding sandbox support ${CMAKE_DL_LIBS})
gridstride_program(gpu-worker lib/gridstride SOURCES main.cpp USES gpu)
