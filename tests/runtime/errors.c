#include "kernels.h"

#include <pthread.h>
#include <string.h>

TEST(every_code_has_its_name_and_a_meaning) {
#define CHECK_CODE(name, value, meaning)                                                                     \
    assert_string_equal(grtGetErrorName(name), #name);                                                       \
    assert_string_equal(grtGetErrorString(name), meaning);
    GRT_ERROR_LIST(CHECK_CODE)
}

TEST(an_unknown_code_still_has_words) {
    assert_true(strlen(grtGetErrorName((grtError_t)1000)) > 0);
    assert_true(strlen(grtGetErrorString((grtError_t)1000)) > 0);
}

TEST(the_last_error_outlasts_success_until_it_is_read) {
    int device;
    assert_grt_error(grtSetDevice(-1), grtErrorInvalidDevice, "grtSetDevice");
    assert_grt(grtGetDevice(&device));
    assert_int_equal(grtPeekAtLastError(), grtErrorInvalidDevice);
    assert_int_equal(grtGetLastError(), grtErrorInvalidDevice);
    assert_int_equal(grtGetLastError(), grtSuccess);
    assert_int_equal(grtPeekAtLastError(), grtSuccess);
}

TEST(the_detail_names_the_latest_call_and_its_argument) {
    assert_grt_error(grtSetDevice(12345), grtErrorInvalidDevice, "12345");
    assert_grt_error(grtMalloc(NULL, 4), grtErrorInvalidValue, "grtMalloc");
    assert_contains(grtGetLastErrorDetail(), "NULL");
    assert_int_equal(grtGetLastError(), grtErrorInvalidValue);
}

TEST(not_ready_is_no_failure) {
    grtStream_t stream = new_stream(grtStreamNonBlocking);
    struct gate *gate = gate_close(stream);
    grtGetLastError();
    assert_int_equal(grtStreamQuery(stream), grtErrorNotReady);
    assert_int_equal(grtPeekAtLastError(), grtSuccess);
    gate_open(gate);
    assert_grt(grtStreamDestroy(stream));
}

static void *fail_on_another_thread(void *clean) {
    *(bool *)clean = grtPeekAtLastError() == grtSuccess && !strstr(grtGetLastErrorDetail(), "grtSetDevice");
    grtMalloc(NULL, 4);
    return NULL;
}

TEST(each_thread_has_its_own_error) {
    pthread_t thread;
    bool clean = false;
    grtSetDevice(-1);
    assert_int_equal(pthread_create(&thread, NULL, fail_on_another_thread, &clean), 0);
    pthread_join(thread, NULL);
    assert_true(clean);
    assert_grt_error(grtGetLastError(), grtErrorInvalidDevice, "grtSetDevice");
}

TEST(a_missing_result_pointer_is_refused) {
    void *pointer;
    size_t pitch;
    const grtError_t results[] = {
        grtGetDeviceCount(NULL),
        grtGetDevice(NULL),
        grtGetDeviceProperties(NULL, 0),
        grtMallocPitch(NULL, &pitch, 4, 4),
        grtMallocPitch(&pointer, NULL, 4, 4),
        grtHostMalloc(NULL, 4, 0),
        grtMallocAsync(NULL, 4, NULL),
        grtMemcpy3D(NULL),
        grtMemcpy3DAsync(NULL, NULL),
        grtStreamCreate(NULL),
        grtStreamCreateWithFlags(NULL, 0),
        grtStreamGetDevice(NULL, NULL),
        grtLaunchHostFunc(NULL, NULL, NULL),
        grtEventCreate(NULL),
        grtEventCreateWithFlags(NULL, 0),
        grtModuleLoad(NULL, "a.cl"),
        grtModuleLoadData(NULL, ""),
        grtModuleLoadSource(NULL, "", NULL),
        grtModuleLoadIL(NULL, "", 0),
    };
    for (size_t i = 0; i < LENGTH(results); i++)
        if (results[i] != grtErrorInvalidValue) fail_msg("call %zu gave %s", i, grtGetErrorName(results[i]));
}

TEST_GROUP(errors, cmocka_unit_test(every_code_has_its_name_and_a_meaning),
           cmocka_unit_test(an_unknown_code_still_has_words),
           cmocka_unit_test(the_last_error_outlasts_success_until_it_is_read),
           cmocka_unit_test(the_detail_names_the_latest_call_and_its_argument),
           cmocka_unit_test(not_ready_is_no_failure), cmocka_unit_test(each_thread_has_its_own_error),
           cmocka_unit_test(a_missing_result_pointer_is_refused));
