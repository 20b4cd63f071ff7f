#ifndef FDTD_PICTURE_H
#define FDTD_PICTURE_H

/* Writes a square field as a PPM image: red where it is positive, blue where negative, and metal in black. */
void picture_write(const char *path, const float *field, const float *material, int size);

#endif
