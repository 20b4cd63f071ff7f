#ifndef DECODE_REFERENCE_H
#define DECODE_REFERENCE_H

#include "model.h"

/* Runs the model on the host, in double, over the `count` tokens that the device decoded after the first.
 * The error is the most by which one of them fell short of the best logit, or by which the device's last
 * logits are off. So a near tie may go either way. */
double decode_error(const struct model *model, const struct launch_list *list, const int *tokens, int count,
                    const float *last_logits);

#endif
