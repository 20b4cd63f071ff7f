#include "reference.h"

#include "sample.h"

#include <math.h>
#include <stdlib.h>

struct cache {
    double keys[MODEL_CONTEXT][MODEL_WIDTH];
    double values[MODEL_CONTEXT][MODEL_WIDTH];
};

static void normalise(const struct launch_list *list, double *out, const double *x, struct argument gain) {
    const float *gains = list_initial(list, gain);
    double squares = 0;
    for (int i = 0; i < MODEL_WIDTH; i++)
        squares += x[i] * x[i];
    for (int i = 0; i < MODEL_WIDTH; i++)
        out[i] = x[i] * gains[i] / sqrt(squares / MODEL_WIDTH + 1e-5);
}

/* sums += matrix x */
static void add_product(const struct launch_list *list, double *sums, struct weights matrix,
                        const double *x) {
    const float *weights = list_initial(list, matrix.array);
    for (int column = 0; column < matrix.columns; column++)
        for (int row = 0; row < matrix.rows; row++)
            sums[row] += weights[column * matrix.rows + row] * x[column];
}

static void attend(double *out, const double *query, const struct cache *cache, int position, int head) {
    int first = head * MODEL_HEAD_WIDTH;
    double total = 0;
    for (int t = 0; t <= position; t++) {
        double score = 0;
        for (int i = first; i < first + MODEL_HEAD_WIDTH; i++)
            score += query[i] * cache->keys[t][i];
        double weight = exp(score / sqrt(MODEL_HEAD_WIDTH));
        for (int i = first; i < first + MODEL_HEAD_WIDTH; i++)
            out[i] += weight * cache->values[t][i];
        total += weight;
    }
    for (int i = first; i < first + MODEL_HEAD_WIDTH; i++)
        out[i] /= total;
}

static void run_layer(const struct launch_list *list, const struct layer *layer, struct cache *cache,
                      int position, double *x) {
    double normed[MODEL_WIDTH];
    double query[MODEL_WIDTH] = {0};
    double attended[MODEL_WIDTH] = {0};
    normalise(list, normed, x, layer->attention_gain);
    add_product(list, query, layer->query, normed);
    add_product(list, cache->keys[position], layer->key, normed);
    add_product(list, cache->values[position], layer->value, normed);
    for (int head = 0; head < MODEL_HEADS; head++)
        attend(attended, query, cache, position, head);
    add_product(list, x, layer->output, attended);

    double gate[MODEL_HIDDEN] = {0};
    double up[MODEL_HIDDEN] = {0};
    normalise(list, normed, x, layer->feed_forward_gain);
    add_product(list, gate, layer->gate, normed);
    add_product(list, up, layer->up, normed);
    for (int i = 0; i < MODEL_HIDDEN; i++)
        gate[i] *= up[i] / (1 + exp(-gate[i]));
    add_product(list, x, layer->down, gate);
}

static void add_logits(const struct model *model, const struct launch_list *list, struct cache *caches,
                       int token, int position, double *logits) {
    const float *token_table = list_initial(list, model->token_table);
    const float *position_table = list_initial(list, model->position_table);
    double x[MODEL_WIDTH];
    double normed[MODEL_WIDTH];
    for (int i = 0; i < MODEL_WIDTH; i++)
        x[i] = (double)token_table[token * MODEL_WIDTH + i] + position_table[position * MODEL_WIDTH + i];
    for (int i = 0; i < model->layer_count; i++)
        run_layer(list, &model->layers[i], &caches[i], position, x);
    normalise(list, normed, x, model->final_gain);
    add_product(list, logits, model->classifier, normed);
}

double decode_error(const struct model *model, const struct launch_list *list, const int *tokens, int count,
                    const float *last_logits) {
    for (int i = 0; i <= count; i++)
        if (tokens[i] < 0 || tokens[i] >= MODEL_VOCABULARY) return INFINITY;

    struct cache *caches = sample_allocate((size_t)model->layer_count, sizeof *caches);
    double error = 0;
    for (int position = 0; position < count; position++) {
        double logits[MODEL_VOCABULARY] = {0};
        add_logits(model, list, caches, tokens[position], position, logits);
        for (int i = 0; i < MODEL_VOCABULARY; i++) {
            error = fmax(error, logits[i] - logits[tokens[position + 1]]);
            if (position == count - 1) error = sample_worst(error, last_logits[i], logits[i]);
        }
    }
    free(caches);
    return error;
}
