add_library(differential_harness STATIC barrier_snippets.c campaign.c describe.c generate.c integers.c nodes.c program.c reference.c snippets.c
                                        subject.c trial.c)
target_link_libraries(differential_harness PUBLIC graphrt_test_support graphrt::graphrt OpenCL::OpenCL)

add_executable(differential main.c)
target_link_libraries(differential PRIVATE differential_harness)

# Its time goes into compiling, so each driver takes its default: between them they have both back ends.
graphrt_add_suite(differential GROUPS generated.c corpus.c LIBRARIES differential_harness NOT_DRIVERS oclgrind
                  BACKENDS auto)
# Oclgrind only logs what its checks find.
if(oclgrind IN_LIST GRAPHRT_DRIVERS)
  add_test(NAME differential_checked.oclgrind COMMAND oclgrind --data-races $<TARGET_FILE:test_differential>)
  set_tests_properties(differential_checked.oclgrind PROPERTIES
                       LABELS "differential;oclgrind" TIMEOUT 600
                       FAIL_REGULAR_EXPRESSION "data race;Invalid (read|write);[Dd]ivergence;Unaligned;OCLGRIND FATAL")
endif()
configure_file(corpus.cl corpus.cl COPYONLY)

# The analysis does not depend on the driver, and Oclgrind builds fastest.
graphrt_add_suite(differential_claims INTERNAL GROUPS claims.c SOURCES integers.c DRIVERS oclgrind BACKENDS auto)

# The simulator compiles nothing to machine code, so it has no choices to make.
graphrt_add_suite(differential_formulas GROUPS formulas.c SOURCES formula.c known_formulas.c
                  NOT_DRIVERS "^(oclgrind|pocl-[56])" BACKENDS auto NOT_INSTRUMENTED)
graphrt_add_suite(differential_verdicts INTERNAL NO_DEVICE GROUPS verdicts.c SOURCES formula.c known_formulas.c)
