// Index arithmetic happens in the kernel's own types, which are narrow, wrap, and convert by C's rules.
#define I ((int)get_global_id(0))

FUSES(index_wraps_in_a_byte, uint, uint) { uchar j = I + 200; y[I] = x[j]; }
FUSES(index_turns_negative_in_a_char, uint, uint) { char j = I; y[I] = x[j + 128]; }
FUSES(negative_becomes_large_in_a_byte, uint, uint) { y[I] = x[(uchar)(-1 - I % 4) * 7]; }
FUSES(index_wraps_in_a_short, uint, uint) { y[I] = x[(ushort)(I * 8191) % (8 * n)]; }
FUSES(compound_assignment_wraps, uint, uint) { uchar j = I; j += 250; j <<= 1; y[I] = x[j * 6]; }
uchar narrowed(int v) { return v; }
int widened(char v) { return v; }
FUSES(result_is_narrowed, uint, uint) { y[I] = x[narrowed(-I) * 5]; }
FUSES(argument_is_narrowed, uint, uint) { y[I] = x[1024 - 4 * widened(I + 128)]; }
FUSES(bool_is_zero_or_one, uint, uint) { bool any = n; y[I + n * any] = x[I]; }
FUSES(unsigned_product_wraps, uint, uint) { y[I] = x[(uint)I * 0x80000001u * 2u]; }
FUSES(unsigned_sum_wraps, uint, uint) { uint j = I + 0xffffff00u; y[j + 0x200u] = x[I]; }
FUSES(unsigned_is_widened_without_sign, uint, uint) { uint less = -1; y[(ulong)less + I - 0xfffffe00L] = x[I]; }
FUSES(long_is_cut_to_an_int, uint, uint) { long far = 0x100000000L + n + I; y[(int)far] = x[I]; }
FUSES(guard_compares_without_sign, uint, uint) { if (I - 10 < 20u) y[I] = x[I]; else y[n + I] = x[I]; }
FUSES(guard_wraps_in_size_t, uint, uint) { if (get_global_id(0) - 8 >= n) y[2 * n + I] = x[I]; }
FUSES(guard_with_a_negative_bound, uint, uint) { if (get_global_id(0) < -n) y[I] = x[I] + 1; }
FUSES(guard_on_a_narrow_copy, uint, uint) { if ((uchar)(I + 128) < 16) y[I] = x[I] + 1; }
FUSES(guard_by_a_float, uint, uint) { if (I < 99.5f) y[I] = x[I]; if (I > n - 1.5f) y[n + I] = 1; }
FUSES(guard_no_longer_holds, uint, uint) { int i = I; if (i < 16) { i += 5 * n; y[i] = x[I]; } }
FUSES(either_guard_suffices, uint, uint) { if (I < 4 || I >= n - 4) y[I] = x[I]; if (!(I > 8 && I < n - 8)) z[I] = 1; }
FUSES(comparison_as_a_number, uint, uint) { y[I + 4 * n * (I < n)] = x[I + n * !(I >= n)]; }
FUSES(vector_comparison_is_minus_one, uint, uint) { int2 less = (int2)(I) < (int2)(n); y[I - 3 * n * less.x] = x[I]; }
FUSES(division_rounds_to_zero, uint, uint) { y[I] = x[(I - 7) / 8 * 600 % (7 * n)]; }
FUSES(remainder_keeps_its_sign, uint, uint) { y[I] = x[n - (I - n) % 5 * 200]; }
FUSES(mask_of_a_negative, uint, uint) { y[I] = x[(-1 - I) & 2047]; }
FUSES(shift_of_a_negative, uint, uint) { y[I] = x[((uint)(-1 - I) >> 21) - ((-1 - I) >> 21) - 1]; }
FUSES(shift_count_wraps, uint, uint) { int by = 33; y[I << by] = x[(4 * I) >> (by - 1)]; }
FUSES(complement_and_negation, uint, uint) { y[~I + 3 * n] = x[- -I]; }
FUSES(minimum_without_sign, uint, uint) { y[I] = x[min((uint)(I - 1), 2000u)]; }
FUSES(maximum_and_clamp, uint, uint) { y[I] = x[max(I, 3 * n)] + x[clamp(I - 2, 0, n - 1)] + x[abs(-I - n)]; }
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) >= (b) ? (a) : (b))
FUSES(extremes_by_choice, uint, uint) { y[I] = x[MOST(I - 3, 0)] + 3 * x[LEAST(I + 5, n - 1)] + 5 * x[MOST(2 * n, I)] + 7 * x[LEAST(9, I)]; }
FUSES(choice_compares_without_sign, uint, uint) { int j = I - 2; y[I] = x[(uint)j < 3000u ? j : 3000] + x[j < 4 ? 4 : j + 1]; }
FUSES(clamps_that_the_interior_drops, uint, uint) { y[I] = x[min(max(I - 2, 0), n - 1)] + 3 * x[max(0, min(n - 9, I + 1))] + 5 * x[clamp(I + 3, 7, n - 4)] + max(I, 11); }
FUSES(clamps_that_run_backwards, uint, uint) { y[I] = x[max(n - 5 - I, 0)] + 3 * x[min(2 * I, n + n / 2)] + 5 * x[min(get_global_id(0) + 1, (size_t)n - 2)]; }
FUSES(clamp_of_a_clamp_is_tighter, uint, uint) { y[I] = x[max(min(I, n / 2), 9)] + x[min(min(I, n - 3), n - 20)]; if (I > 30) z[I] = min(I - 31, 100); }
FUSES(clamps_of_rows_and_columns, uint, uint) { int i = get_global_id(0), j = get_global_id(1); y[j * 16 + i] = x[max(j - 1, 0) * 16 + min(i + 1, 15)]; } // 2-D
FUSES(saturated_index, uint, uint) { y[I] = x[convert_uchar_sat(I + 100) * 7] + x[sub_sat((uint)I, 5u)]; }
FUSES(product_of_24_bits, uint, uint) { y[mad24(I, 3, n)] = x[mul24(I, 2)]; }
FUSES(index_by_a_float, uint, uint) { y[(int)(I * 2.5f)] = x[I]; }
FUSES(literals_of_other_types, uint, uint) { y[I + (-1 < 0u ? 0 : n) + (-0x80000000 > 0) * n + ('\377' < 0) * n] = x[I]; }
FUSES(neighbours_share_an_element, uint, uint) { y[I] = x[I / 2] + x[I ^ 1]; }
FUSES(only_the_next_element_is_read, uint, uint) { y[I] = x[I + 1] + 1; }
FUSES(local_id_is_not_the_global_one, uint, uint) { y[I] = x[get_local_id(0)] + x[get_group_id(0)]; }
FUSES(ids_beyond_the_dimensions, uint, uint) { y[I + n * get_global_size(2) + get_global_id(1) + get_global_offset(0)] = x[I] + get_work_dim(); }
FUSES(rows_overlap_when_the_pitch_is_short, uint, uint) { y[get_global_id(1) * 16 + I] = x[get_global_id(1) * 15 + I]; } // 2-D
FUSES(transposed, uint, uint) { y[I * (n / 16) + get_global_id(1)] = x[get_global_id(1) * 16 + I]; } // 2-D

FUSES(counter_is_changed_in_the_body, uint, uint) { for (int j = 0; j < 2; j++) { j *= 6; y[I + j * n] = x[I]; } }
FUSES(counter_is_read_after_the_loop, uint, uint) { int j; for (j = 0; j < 4; j += 3) z[I] += j; y[I + j * n] = x[I]; }
FUSES(counter_wraps, uint, uint) { uint sum = 0; for (uchar j = 250; j != 3; j++) sum += x[j * 8]; y[I] = sum; }
FUSES(counter_goes_down, uint, uint) { for (int j = 5; j >= 0; j -= 2) y[I + j * n] = x[I]; }
FUSES(unsigned_counter_goes_past_zero, uint, uint) { for (uint j = 3; j < 4; j--) y[I + j * n] = x[I]; }
FUSES(bound_is_changed_in_the_body, uint, uint) { int end = 1; for (int j = 0; j < end; j++) { y[I + j * n] = x[I]; end = 6; } }
FUSES(do_runs_once_without_its_condition, uint, uint) { int j = 5; do y[I + j * n] = x[I]; while (++j < 2); }
FUSES(value_from_the_pass_before, uint, uint) { int at = I; for (int j = 0; j < 2; j++) { y[at] = x[I] + j; at = I + 4 * n; } }
FUSES(continue_skips_an_assignment, uint, uint) { int at = 5 * n; for (int j = 0; j < 2; j++) { if (n > 0) continue; at = 0; } y[at + I] = x[I]; }
FUSES(case_falls_through, uint, uint) { int at = 0; switch (n & 1) { case 0: at += n; default: at += n; break; case 7: at = 0; } y[at + I] = x[I]; }
FUSES(goto_skips_a_guard, uint, uint) { if (n > 0) goto inside; if (I < 4) { inside: y[I] = x[I] + 1; } }
FUSES(goto_makes_a_loop, uint, uint) { int at = I; again: y[at] = x[I]; at += n; if (at < 5 * n) goto again; }
FUSES(case_inside_a_guard, uint, uint) { switch (n & 1) { default: if (I < 4) { case 0: y[I] = x[I] + 1; } } }
FUSES(assignment_in_a_short_circuit, uint, uint) { int at = 3 * n; (void)(n > 0 || (at = 0)); y[at + I] = x[I]; }
FUSES(grid_stride_loop, uint, uint) { for (int i = I; i < 3 * n + 5; i += get_global_size(0)) y[i] = x[i] + 1; } // in place
FUSES(grid_stride_loop_carries_a_value, uint, uint) { uint sum = 0; for (int i = I; i < 3 * n; i += get_global_size(0)) y[i] = sum += x[i]; } // in place
FUSES(grid_stride_loop_reads_its_last_pass, uint, uint) { for (int i = I; i < 3 * n; i += get_global_size(0)) y[i + n] = y[i] + x[i]; }
FUSES(grid_stride_loop_ends_early, uint, uint) { for (int i = I; i < 3 * n; i += get_global_size(0)) { if (x[i] & 64) break; y[i] = 1; } }
FUSES(two_counters_of_one_range, uint, uint) { uint sum = 0; for (int j = 0; j < 4; j++) for (int k = 0; k < 4; k++) if (j != k) sum += x[I + (j - k + 3) * n]; y[I] = sum; }
FUSES(counter_is_stepped_before_its_use, uint, uint) { int j = 0; while (j < 3) { j += 2; y[I + j * n] = x[I]; } }
FUSES(grid_stride_loop_is_stepped_before_its_use, uint, uint) { int i = I; while (i < 2 * n) { i += get_global_size(0); y[i] = x[i] + 1; } }
FUSES(grid_stride_counter_is_read_after_the_loop, uint, uint) { int i; for (i = I; i < 2 * n + 9; i += get_global_size(0)) y[i] = x[i]; y[i + n] = 7; }
FUSES(two_grid_stride_loops, uint, uint) { for (int i = I; i < 2 * n; i += get_global_size(0)) y[i] = x[i]; for (int i = I; i < 2 * n - 3; i += get_global_size(0)) y[i] += y[i + 3 * n]; }
FUSES(stride_is_less_than_the_grid, uint, uint) { uint sum = 0; for (int i = I; i < 2 * n; i += n / 2 - 1) sum = sum * 3 + x[i]; y[I] = sum; }
FUSES(strided_loop_whose_passes_meet, uint, uint) { if (I < 64) for (int i = I; i < 3 * n; i += 64) y[i + 64] = y[i] + x[i]; } // few items
FUSES(strided_loop_with_a_private_array, uint, uint) { uint own[2] = {0, I}; for (int i = I; i < 3 * n; i += get_global_size(0)) y[i] = own[x[i] & 1]++; }
FUSES(condition_is_kept_in_a_variable, uint, uint) { bool inside = I < n - 9; int edge = !inside; if (I & 1) inside = edge; if (inside) y[I + edge * n] = x[I]; }
bool is_inside(int i, int n) { if (i >= n - 5) return false; return i > 3; }
FUSES(condition_comes_from_a_helper, uint, uint) { if (!is_inside(I, n)) y[I + n] = x[I]; if (is_inside(I + n, 3 * n)) z[I] = 1; }
FUSES(division_only_inside_the_guard, uint, uint) { int zero = n < 0; if (I >= n) y[I] = 7 / zero; if (zero) y[I] = x[0x7fffffff]; z[I] = x[I]; }
FUSES(comparison_of_a_comparison, uint, uint) { y[I] = ((x[I] < z[I]) < (I & 1)) + ((I >= 9) >= (n & I)); }
