gridstride_part(gpu USES finding support ${CMAKE_DL_LIBS})
