if(NOT BUILD_TESTING)
  return()
endif()

gridstride_part(timing USES testing base TEST_USES run grading TEST_NEEDS grader)
