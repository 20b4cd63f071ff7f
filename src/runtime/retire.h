/* Clean-ups that must wait for queued work, without anyone blocking on it. Any thread may call. */
#ifndef GRT_RUNTIME_RETIRE_H
#define GRT_RUNTIME_RETIRE_H

#include "runtime/opencl.h"

/* Embed it in the object to clean up, so that retiring needs no memory and cannot fail. */
struct retiree {
    void (*finish)(struct retiree *retiree);
    /* Private. */
    cl_event after;
    struct retiree *next;
};

/* Calls `finish` once `after` has completed: at once if it has or is NULL, else from a library thread or
 * from retire_collect. Retains the event. */
void retire(struct retiree *retiree, cl_event after, void (*finish)(struct retiree *retiree));
/* Finishes all that is due. Waits call it, so that what they waited for is gone when they return. */
void retire_collect(void);

#endif
