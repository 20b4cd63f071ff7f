extern constant int table_elsewhere[4];
kernel void look_up(global int *x) { *x = table_elsewhere[*x]; }
