arrayport_add_test(cpu_kit COMMAND arrayport_cli check cpu --full ${ALL_BUT_ROUTINES} KIT)
arrayport_add_test(cpu_kit_routines COMMAND arrayport_cli check cpu --case=routine/* KIT)
arrayport_add_test(cpu_kit_routines_full COMMAND arrayport_cli check cpu --full --case=routine/* KIT FULL)
# The narrower instruction sets, as far as this processor has them.
foreach(options [[{"simd": "portable", "threads": 1}]] [[{"simd": "sse4", "threads": 5.0}]] [[{"simd": "avx2"}]])
  string(JSON simd GET "${options}" simd)
  arrayport_add_test(cpu_kit_${simd} KIT
    COMMAND arrayport_cli check cpu --options "${options}" ${ALL_BUT_ROUTINES})
  set_property(TEST cpu_kit_${simd} PROPERTY SKIP_REGULAR_EXPRESSION [["simd" must be one of]])
endforeach()
arrayport_add_test(cpu_kit_avx2_random_programs KIT
  COMMAND arrayport_cli check cpu --options [[{"simd": "avx2"}]] --full --case=map/web/*)
set_property(TEST cpu_kit_avx2_random_programs PROPERTY SKIP_REGULAR_EXPRESSION [["simd" must be one of]])

if(TARGET cpu_avx2)
  arrayport_add_test(cpu_isolation COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_isolation"
                     $<TARGET_OBJECTS:cpu_sse4> $<TARGET_OBJECTS:cpu_avx2> $<TARGET_OBJECTS:cpu_avx512> COMMAND_EXPAND_LISTS)
endif()

# OpenBLAS complains when more threads call it than it was built for.
arrayport_add_test(cpu_kit_with_many_threads
  COMMAND arrayport_cli check cpu --options [[{"threads": 400}]] --case=routine/product/mode0/f64/*)
set_property(TEST cpu_kit_with_many_threads PROPERTY FAIL_REGULAR_EXPRESSION BLAS)
