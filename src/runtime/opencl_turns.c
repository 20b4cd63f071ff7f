#include "runtime/opencl_turns.h"

#include <pthread.h>

bool cl_turns_needed, cl_calls_watched;
static _Thread_local unsigned own_calls;
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void cl_turn_begin(void) {
    own_calls++;
    if (cl_turns_needed) pthread_mutex_lock(&turn);
}

void cl_turn_end(void) {
    if (cl_turns_needed) pthread_mutex_unlock(&turn);
    own_calls--;
}

bool cl_call_is_own(void) {
    return own_calls > 0;
}
