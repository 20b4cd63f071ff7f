/* Source files as people save them load, and fuse, like clean ones. */
#include "kernels.h"

#include <sys/stat.h>
#include <unistd.h>

enum { NODES = 8 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void assert_adds_in_one_dispatch(grtModule_t module) {
    grtFunction_t add;
    int *data = device_zeroes(NODES * sizeof *data);
    assert_grt(grtModuleGetFunction(&add, module, "add"));
    grtGraphExec_t exec = make_exec(independent_adds(add, data, NODES));
    assert_int_equal(exec_info(exec).dispatches, 1);
    run_exec(exec);
    assert_device_equal(data, ((int[]){1, 2, 3, 4, 5, 6, 7, 8}), NODES * sizeof *data);
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtModuleUnload(module));
    assert_grt(grtFree(data));
}

static const char from_windows[] =
    BYTE_ORDER_MARK "#define INDEX \\\r\n"
                    "    get_global_id(0)\r\n"
                    "/* Größe × 2, 加法, and Latin-1: \xe9 */\r\n"
                    "kernel void add(global int *data, int amount, int n) {\r\n"
                    "\tint i = INDEX; // don’t overrun\r\n"
                    "\tif (i < n) data[i] += amount;\r\n"
                    "} // no last newline";

TEST(a_file_with_a_byte_order_mark_crlf_and_no_last_newline) {
    grtModule_t module;
    assert_grt(grtModuleLoad(&module, scratch_text("from windows.cl", from_windows)));
    assert_adds_in_one_dispatch(module);
}

TEST(the_same_text_from_memory) {
    assert_adds_in_one_dispatch(load_module(from_windows));
}

TEST(includes_are_found_beside_a_file_in_a_folder_with_spaces) {
    grtModule_t module;
    mkdir(scratch_path("my kernels é"), 0700);
    mkdir(scratch_path("my kernels é/parts"), 0700);
    scratch_text("my kernels é/parts/number.h", BYTE_ORDER_MARK "#pragma once\r\ntypedef int number;");
    scratch_text("my kernels é/parts/sum.h", "#ifndef SUM_H\n#define SUM_H\n#include \"number.h\"\n"
                                             "number sum(number a, number b) { return a + b; }\n#endif");
    const char *path =
        scratch_text("my kernels é/add one.cl", "#include \"parts/sum.h\"\n#include \"parts/number.h\"\n"
                                                "kernel void add(global int *data, number amount, int n) {\n"
                                                "    int i = get_global_id(0);\n"
                                                "    if (i < n) data[i] = sum(data[i], amount);\n"
                                                "}\n");
    assert_grt(grtModuleLoad(&module, path));
    assert_adds_in_one_dispatch(module);
}

/* Fused kernels are compiled later, and must still be the code that was loaded. */
TEST(a_module_keeps_the_header_that_it_was_loaded_with) {
    grtModule_t module;
    char folder[4096];
    scratch_text("factor.h", "#define FACTOR 1\n");
    scratch_text("relative.cl", "#include \"factor.h\"\n"
                                "kernel void add(global int *data, int amount, int n) {\n"
                                "    if (get_global_id(0) < n) data[get_global_id(0)] += FACTOR * amount;\n"
                                "}\n");
    assert_non_null(getcwd(folder, sizeof folder));
    assert_int_equal(chdir(scratch_path(".")), 0);
    grtError_t loaded = grtModuleLoad(&module, "relative.cl");
    assert_int_equal(chdir(folder), 0);
    assert_grt(loaded);
    scratch_text("factor.h", "#define FACTOR 2\n");
    assert_adds_in_one_dispatch(module);
}

TEST_GROUP(files, cmocka_unit_test(a_file_with_a_byte_order_mark_crlf_and_no_last_newline),
           cmocka_unit_test(the_same_text_from_memory),
           cmocka_unit_test(includes_are_found_beside_a_file_in_a_folder_with_spaces),
           cmocka_unit_test(a_module_keeps_the_header_that_it_was_loaded_with));
