/* One step of heat diffusion on a strip of rows. The rows above and below the strip are its halo. */
__kernel void diffuse(__global const float *from, __global float *to, int width, int rows) {
    int x = get_global_id(0), y = get_global_id(1) + 1;
    if (x < 1 || x >= width - 1 || y > rows) return;
    int i = y * width + x;
    to[i] = 0.25f * (from[i - 1] + from[i + 1] + from[i - width] + from[i + width]);
}
