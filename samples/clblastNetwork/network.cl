kernel void bias_relu(global float *values, global const float *biases, int first_bias, int width) {
    int i = get_global_id(0);
    if (i < width) values[i] = fmax(values[i] + biases[first_bias + i], 0.0f);
}

/* Each work-item sums for itself, which at these widths costs less than a reduction. */
kernel void softmax(global float *chances, global const float *scores, int classes) {
    int i = get_global_id(0);
    if (i >= classes) return;
    float sum = 0;
    for (int j = 0; j < classes; j++) sum += exp(scores[j] - scores[i]);
    chances[i] = 1 / sum;
}
