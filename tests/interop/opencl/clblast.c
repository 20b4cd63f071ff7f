/* Unmodified CLBlast in a graph. */
#include "replay.h"

#include <clblast_c.h>

static void level_1(cl_command_queue queue, const cl_mem a[ARRAYS]) {
    cl_event done;
    assert_cl(CLBlastSaxpy(1001, 0.7F, a[0], 3, 1, a[1], 5, 2, &queue, &done));
    assert_cl(clWaitForEvents(1, &done));
    assert_cl(clReleaseEvent(done));
    assert_cl(CLBlastSdot(4096, a[2], 1, a[0], 0, 1, a[1], 0, 1, &queue, NULL));
    assert_cl(CLBlastSaxpy(1001, -0.1F, a[2], 0, 1, a[0], 0, 1, &queue, NULL));
}

static void level_2(cl_command_queue queue, const cl_mem a[ARRAYS]) {
    for (int i = 0; i < 2; i++)
        assert_cl(CLBlastSgemv(CLBlastLayoutRowMajor, CLBlastTransposeNo, 37, 37, 1.5F, a[0], 0, 41, a[1 + i],
                               0, 1, 0.5F, a[2 - i], 0, 1, &queue, NULL));
}

static void level_3(cl_command_queue queue, const cl_mem a[ARRAYS]) {
    assert_cl(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, 33, 20, 45, 1.1F,
                           a[0], 0, 45, a[1], 0, 20, 0.3F, a[2], 7, 20, &queue, NULL));
}

/* It uploads its arrays from temporaries, and calls clFinish after each. */
static void batched(cl_command_queue queue, const cl_mem a[ARRAYS]) {
    const float alphas[] = {1, 2, 3}, betas[] = {0.5F, 0, -1};
    const size_t offsets[] = {0, 1000, 3000};
    assert_cl(CLBlastSgemmBatched(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, 24, 24, 24,
                                  alphas, a[0], offsets, 24, a[1], offsets, 24, betas, a[2], offsets, 24, 3,
                                  &queue, NULL));
}

TEST(vector_routines_replay) {
    assert_replays(level_1);
}

TEST(matrix_vector_routines_replay) {
    assert_replays(level_2);
}

TEST(matrix_products_replay) {
    assert_replays(level_3);
}

TEST(batched_products_replay) {
    assert_replays(batched);
}

TEST_GROUP(clblast, cmocka_unit_test(vector_routines_replay), cmocka_unit_test(matrix_vector_routines_replay),
           cmocka_unit_test(matrix_products_replay), cmocka_unit_test(batched_products_replay));
