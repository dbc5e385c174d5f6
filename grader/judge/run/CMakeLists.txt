gridstride_part(run USES cuda gpu report toolchain ptx base TEST_NEEDS grader)

if(BUILD_TESTING)
  # In a changed root, which only root has, the program and the compiler work on copies of the files.
  add_test(NAME run.OnGradescope
           COMMAND sh -c [[test "$(id -u)" = 0 || exit 77; exec "$@"]] sh
                   $<TARGET_FILE:on_host> linux-4.14 docker -- $<TARGET_FILE:run_test>
                   --gtest_filter=Run.TakesSeveralFiles*:Run.OpensData*)
  set_tests_properties(run.OnGradescope PROPERTIES SKIP_RETURN_CODE 77)
  add_dependencies(run_test on_host)
endif()
