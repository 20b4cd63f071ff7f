int defined_elsewhere(int);
kernel void call(global int *x) { *x = defined_elsewhere(*x); }
