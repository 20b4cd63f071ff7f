#include "picture.h"

#include "sample.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LEAST_PIXELS = 512 };

static float root_mean_square(const float *field, int count) {
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += (double)field[i] * field[i];
    return (float)sqrt(squares / count);
}

static void write_pixel(FILE *file, float value, bool metal) {
    static const float red[] = {178, 24, 43};
    static const float blue[] = {33, 102, 172};
    /* tanh keeps the faint waves behind the wall visible beside the source. */
    float strength = tanhf(fabsf(value));
    for (int channel = 0; channel < 3; channel++) {
        float full = value > 0 ? red[channel] : blue[channel];
        fputc(metal || isnan(value) ? 0 : (int)(255 + (full - 255) * strength), file);
    }
}

void picture_write(const char *path, const float *field, const float *material, int size) {
    FILE *file = fopen(path, "wb");
    if (!file) sample_fail("cannot write %s: %s", path, strerror(errno));
    int zoom = (LEAST_PIXELS + size - 1) / size;
    float scale = 2 / fmaxf(root_mean_square(field, size * size), 1e-20F);
    fprintf(file, "P6\n%d %d\n255\n", size * zoom, size * zoom);
    for (int y = 0; y < size * zoom; y++) {
        for (int x = 0; x < size * zoom; x++) {
            int cell = y / zoom * size + x / zoom;
            write_pixel(file, field[cell] * scale, material[cell] == 0);
        }
    }
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed) sample_fail("cannot write %s: %s", path, strerror(errno));
}
