/* A small decoder-only transformer with random weights, and the launches that decode one token. */
#ifndef MODEL_H
#define MODEL_H

#include "launch_list.h"

enum {
    MODEL_WIDTH = 64,
    MODEL_HEADS = 4,
    MODEL_HEAD_WIDTH = MODEL_WIDTH / MODEL_HEADS,
    MODEL_HIDDEN = 128,
    MODEL_VOCABULARY = 256,
    MODEL_CONTEXT = 128,
    MODEL_MAX_LAYERS = 16,
    MODEL_DEFAULT_LAYERS = 4,
};

/* Stored by columns. */
struct weights {
    struct argument array;
    int rows, columns;
};

struct layer {
    struct argument attention_gain, feed_forward_gain;
    struct weights query, key, value, output, gate, up, down;
};

struct model {
    int layer_count;
    struct layer layers[MODEL_MAX_LAYERS];
    struct argument token_table, position_table, final_gain;
    struct weights classifier;
    struct argument tokens; /* MODEL_CONTEXT + 1 of them; the first is 0 */
    struct argument logits;
};

/* Fills an empty list. A run of it reads the token at the list's position and writes the next one. */
void model_describe(struct model *model, struct launch_list *list, int layer_count);

#endif
