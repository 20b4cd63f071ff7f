/* Finds the record that the library made for an OpenCL object of the program's, for as long as something else
 * keeps that record. Any thread may call. */
#ifndef GRT_RUNTIME_LOAN_H
#define GRT_RUNTIME_LOAN_H

#include "base/refcount.h"
#include "runtime/device.h"

struct loan;

/* Lists the record whose count is `refs`, without taking a reference. The record retains `object`. */
grtError_t loan_begin(const struct device *device, const void *object, refcount *refs, struct loan **loan);
/* The count of the object's record, with a reference taken; NULL if there is none. */
refcount *loan_find(const struct device *device, const void *object);
/* For the record's destructor, before it releases the object. Accepts NULL. */
void loan_end(struct loan *loan);

#endif
