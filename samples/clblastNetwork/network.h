/* A residual network in plain OpenCL and CLBlast. It knows nothing of graphs.
 * Each layer does x += relu(W x + b) / 2, and the first values of the last x are the scores of the classes.
 */
#ifndef NETWORK_H
#define NETWORK_H

#include "plain_opencl.h"

enum { NETWORK_DEFAULT_WIDTH = 64, NETWORK_DEFAULT_LAYERS = 8, NETWORK_CLASSES = 10 };

struct network {
    struct opencl opencl;
    int width, layers;
    float *weights, *biases; /* of one layer after another; a matrix is stored by columns */
    float *input;            /* read, like `output` written, when the queue gets there */
    float output[NETWORK_CLASSES];
    cl_mem device_weights, device_biases, state, change, chances;
    cl_kernel bias_relu, softmax;
};

/* The weights are random. `width` is at least NETWORK_CLASSES. */
void network_open(struct network *network, int width, int layers);
void network_close(struct network *network);
/* Enqueues the way from `input` to `output`. */
void network_enqueue(struct network *network);

#endif
