#include "program.h"

#include <stdio.h>
#include <stdlib.h>

/* The generated main begins by opening the device, which is too late. */
__attribute__((constructor)) static void enable_layer(void) {
    grtError_t error = grtCLEnableCapture();
    layer_is_on = error == grtSuccess;
    if (layer_is_on) return;
    printf("%s: %s\n", error == grtErrorNotSupported ? "skipped" : "failed", grtGetLastErrorDetail());
    exit(error == grtErrorNotSupported ? EXIT_SKIPPED : EXIT_FAILURE);
}
