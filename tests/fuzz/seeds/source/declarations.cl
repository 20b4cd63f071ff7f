typedef global float *buffer, row[4];
typedef struct node { struct node *next; enum side { LEFT = 1, RIGHT } side; } node;
constant float table[2] = {1.5e-3f, 2}, (scale) = 3;
static inline float twice(float), other(void);
__attribute__((reqd_work_group_size(8, 1, 1))) kernel void k(const buffer, constant row r[restrict], node);
void k(const buffer b, constant row r[restrict], node n) {
#pragma OPENCL FP_CONTRACT OFF
    local int shared[8];
    b[get_global_id(0)] = twice(r[0][1]);
}
kernel void pictures(read_only image2d_t picture, sampler_t how, global float (*out)[4]) {}
_Static_assert(sizeof(node) > 1, "");
