/* A leapfrog step for unit masses on springs. */

__kernel void kick(__global float *velocity, __global const float *position, float stiffness, float dt,
                   int n) {
    int i = get_global_id(0);
    if (i < n) velocity[i] -= stiffness * position[i] * dt;
}

__kernel void drift(__global float *position, __global const float *velocity, float dt, int n) {
    int i = get_global_id(0);
    if (i < n) position[i] += velocity[i] * dt;
}
