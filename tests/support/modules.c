#include "support/support.h"

enum { MOST_SHARED_MODULES = 256 };

grtModule_t load_module(const char *source) {
    grtModule_t module = NULL;
    assert_grt(grtModuleLoadData(&module, source));
    return module;
}

grtFunction_t shared_kernel(const char *source, const char *name) {
    static struct {
        const char *source;
        int device;
        grtModule_t module;
    } built[MOST_SHARED_MODULES];
    int device;
    assert_grt(grtGetDevice(&device));
    size_t i = 0;
    while (built[i].source && (built[i].source != source || built[i].device != device))
        assert_true(++i < MOST_SHARED_MODULES);
    if (!built[i].source) {
        built[i].module = load_module(source);
        built[i].source = source;
        built[i].device = device;
    }
    grtFunction_t function = NULL;
    assert_grt(grtModuleGetFunction(&function, built[i].module, name));
    return function;
}
