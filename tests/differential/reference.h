/* The right answer: each node in turn, by raw OpenCL in a context of its own, on memory that the host keeps.
 */
#ifndef GRT_TESTS_DIFFERENTIAL_REFERENCE_H
#define GRT_TESTS_DIFFERENTIAL_REFERENCE_H

#include "scenario.h"

struct reference;

/* On the OpenCL device that the library calls its current one. */
struct abilities device_abilities(void);
struct reference *reference_new(const struct program *program);
void reference_launch(struct reference *reference, const struct scenario *scenario, const struct round *round,
                      unsigned char *const *memory);
void reference_free(struct reference *reference);

#endif
