// Barriers and what surrounds them, and loops that may wait for another work-group.
#define I ((int)get_global_id(0))
#define L ((int)get_local_id(0))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

MAY_FUSE(barrier_that_is_compiled_out, uint, uint) { if (I < n - 7) { y[I] = x[I] + 1; if (0) SYNC; } }
MAY_FUSE(barrier_that_an_argument_turns_off, uint, uint) { if (I < n - 7) { y[I] = x[I] + 1; if (n < 0) SYNC; } } // not on pocl
MAY_FUSE(barrier_in_a_loop_without_passes, uint, uint) { if (L < 50) { y[I] = x[I] + 1; for (int j = 0; j < 0; j++) SYNC; } }
MAY_FUSE(dead_barrier_in_the_other_arm, uint, uint) { if (L & 1) y[I] = x[I]; else { if (0) SYNC; z[I] = 2; } }
MAY_FUSE(dead_barrier_in_a_loop_of_own_length, uint, uint) { uint sum = 0; for (int j = 0; j < L % 5; j++) { sum += x[I + j]; if (0) SYNC; } y[I] = sum; }
void maybe_sync(bool wanted) { if (wanted) SYNC; }
MAY_FUSE(dead_barrier_in_a_helper, uint, uint) { if (L > 9) { maybe_sync(false); y[I] = x[I] + 1; } }
MAY_FUSE(dead_barrier_after_a_return, uint, uint) { if (L > 9) { y[I] = x[I] + 1; return; SYNC; } z[I] = 3; }

#define TURN(v) (cells[L] = (v), SYNC, v = cells[63 - L], SYNC)
#define ROTATE(v) cells[L] = v; SYNC; v = cells[(L + 1) % 64]; SYNC
FUSES(last_statement_is_a_return, uint, uint) { local uint cells[64]; cells[L] = x[I]; SYNC; y[I] = cells[63 - L]; return; }
FUSES(return_right_after_a_barrier, uint, uint) { y[I] = x[I] + 1; SYNC; return; }
FUSES(return_in_a_last_block, uint, uint) { local uint cells[64]; uint v = x[I]; { ROTATE(v); y[I] = v; return; } }
FUSES(some_return_after_the_last_barrier, uint, uint) { local uint cells[64]; uint v = x[I]; ROTATE(v); if (L % 3) return; y[I] = v; }
FUSES(whole_groups_return_early, uint, uint) { local uint cells[64]; if (get_group_id(0) & 1) return; uint v = x[I]; ROTATE(v); y[I] = v; }
FUSES(barrier_under_a_condition_of_the_group, uint, uint) { local uint cells[64]; uint v = x[I]; if (get_group_id(0) % 3) { ROTATE(v); } y[I] = v; }
FUSES_ON_CPU(barrier_under_a_condition_that_only_looks_varied, uint, uint) { local uint cells[64]; uint v = x[I]; if (I < n - 64) { ROTATE(v); } y[I] = v; }
FUSES_ON_CPU(loop_of_barriers_under_such_a_condition, uint, uint) { local uint cells[64]; uint v = x[I]; if (I < n - 64) for (int j = 0; j < 2; j++) { ROTATE(v); } y[I] = v; }
FUSES_ON_CPU(loop_that_only_looks_varied, uint, uint) { local uint cells[64]; uint v = x[I]; for (int j = L; j < 192; j += 64) { ROTATE(v); } y[I] = v; }
FUSES(barrier_under_a_loaded_condition, uint, uint) { local uint cells[64]; uint v = x[I]; if (x[get_group_id(0)] & 8) { ROTATE(v); } y[I] = v; }
MAY_FUSE(loop_ends_on_a_local_flag, uint, uint) {
    local int more;
    uint v = x[I] >> 4 & 3, passes = 0;
    do { SYNC; if (L == 0) more = 0; SYNC; if (v) { v--; atomic_or(&more, 1); } passes++; SYNC; } while (more && passes < 9);
    y[I] = passes;
}
FUSES(uniform_break_and_continue, uint, uint) {
    local uint cells[64];
    uint v = x[I];
    for (int j = 0; j < 9; j++) { if (j == 1) continue; ROTATE(v); if (j == 3) break; v += j; }
    y[I] = v;
}
FUSES(uniform_load_before_it_is_overwritten, uint, uint) { local uint cell; if (L == 0) cell = x[I]; SYNC; uint seen = cell; SYNC; if (L == 5) cell = 0; SYNC; y[I] = seen + cell; }
// PoCL 7.1 repeats a load after the barrier, in a plain launch.
FUSES(own_load_before_it_is_overwritten, uint, uint) { local uint cells[64]; cells[L] = x[I]; SYNC; const uint seen = cells[L ^ 1]; SYNC; cells[L] = 0; SYNC; y[I] = seen + cells[0]; } // not on pocl-7
FUSES(uniform_variable_set_by_some, uint, uint) { uint v = 1; if (L < 8) v = n; SYNC; y[I] = v; }
FUSES(uniform_counter_in_a_loop_of_own_length, uint, uint) { int passes = 0; while (passes < (x[I] & 3)) passes++; SYNC; y[I] = passes; }
FUSES(each_increments_one_local_cell, uint, uint) { local uint count; if (L == 0) count = 0; SYNC; atomic_inc(&count); SYNC; y[I] = count + x[I]; }
FUSES(bound_of_a_step_is_not_an_integer, uint, uint) { uint v = x[I]; SYNC; if (L < 7.5f) v++; SYNC; if (L < -1) v += 2; SYNC; if (get_local_id(0) < -1) v += 4; y[I] = v; }
FUSES(first_column_is_not_one_item, uint, uint) { int at = get_global_id(1) * 16 + I; SYNC; if (L == 0) y[at] = x[at] + 1; } // 2-D
MAY_FUSE(barriers_in_a_comma_expression, uint, uint) { local uint cells[64]; uint v = x[I]; TURN(v); y[I] = v; }
MAY_FUSE(barrier_in_a_switch, uint, uint) { local uint cells[64]; uint v = x[I]; switch (n & 1) { case 0: ROTATE(v); default: v++; } y[I] = v; }
MAY_FUSE(barrier_in_a_loop_made_by_goto, uint, uint) { local uint cells[64]; uint v = x[I], j = 0; again: ROTATE(v); if (++j < 3) goto again; y[I] = v; }

uint reduce(local uint *cells, uint v, int how) {
    cells[L] = v;
    if (how == 0) {
        for (int half_size = 32; half_size; half_size /= 2) { SYNC; if (L < half_size) cells[L] += cells[L + half_size]; }
        return cells[L];
    }
    SYNC;
    if (how == 1) return cells[63 - L];
    return 0;
}
FUSES(helper_with_a_barrier_returns_early, uint, uint) { local uint cells[64]; y[I] = reduce(cells, x[I], n < 0); }
FUSES(helper_with_a_barrier_returns_late, uint, uint) { local uint cells[64]; y[I] = reduce(cells, x[I], n > 0); }
uint until_zero(local uint *cells, uint v, int passes) { for (;;) { ROTATE(v); if (--passes == 0) return v; v++; } }
FUSES_ON_CPU(helper_returns_from_a_loop_of_barriers, uint, uint) { local uint cells[64]; y[I] = until_zero(cells, x[I], 3); }
void store_some(local uint *cells, global uint *to, uint v) { ROTATE(v); if (v & 16) return; to[I] = v; }
FUSES_ON_CPU(some_return_from_a_helper_after_its_barrier, uint, uint) { local uint cells[64]; store_some(cells, y, x[I]); z[I] = 4; }
uint rotated(local uint *cells, uint v) { ROTATE(v); return v; }
FUSES(helper_with_a_barrier_is_called_twice, uint, uint) { local uint cells[64]; y[I] = rotated(cells, rotated(cells, x[I]) + 1) - rotated(cells, 5); } // not on pocl-7
void bump_after_barrier(uint *v, uint by) { SYNC; *v += by; by = 0; }
FUSES(helper_with_a_barrier_takes_an_address, uint, uint) { uint v = 1, by = x[I]; bump_after_barrier(&v, by); y[I] = v + by; }
MAY_FUSE(helper_with_a_barrier_in_a_short_circuit, uint, uint) { local uint cells[64]; y[I] = n < 0 && rotated(cells, x[I]); }
MAY_FUSE(helper_with_a_barrier_in_a_condition, uint, uint) { local uint cells[64]; if (rotated(cells, x[I]) & 8) y[I] = 1; }

// No word of z is zero, so these wait for nothing. Another launch could make them wait for a later group.
DECLINED(polls_in_a_condition, uint, uint) { while (atomic_or(z, 0) == 0) {} y[I] = x[I]; }
DECLINED(polls_in_the_step, uint, uint) { for (uint seen = 0; seen < 1; seen = atomic_or(z, 0)) {} y[I] = x[I]; }
DECLINED(polls_by_adding_to_the_counter, uint, uint) { for (uint j = 0; j < 1; j += atomic_or(z, 0) != 0) {} y[I] = x[I]; }
DECLINED(polls_and_breaks, uint, uint) { for (;;) if (atomic_or(z, 0)) break; y[I] = x[I]; }
DECLINED(polls_and_resets_the_counter, uint, uint) { for (int j = 0; j < 2; j++) if (!atomic_or(z, 0)) j = 0; y[I] = x[I]; }
uint peek(volatile global uint *at) { return *at; }
DECLINED(polls_a_volatile_in_a_helper, uint, uint) { while (!peek(z)) {} y[I] = x[I]; }
typedef struct { volatile uint ready; } Flag;
DECLINED(polls_a_volatile_member, uint, uint) { while (!((global Flag *)z)->ready) {} y[I] = x[I]; }
DECLINED(polls_by_goto, uint, uint) { again: if (!atomic_or(z, 0)) goto again; y[I] = x[I]; }
DECLINED(polls_by_compare_and_exchange, uint, uint) { while (atomic_cmpxchg(z, 0, 0) == 0) {} y[I] = x[I]; }
FUSES(adds_by_compare_and_exchange, uint, uint) { uint old, by = x[I] & 7; do old = y[I % 4]; while (atomic_cmpxchg(y + I % 4, old, old + by) != old); } // few items
FUSES(counted_loop_of_atomics, uint, uint) { for (int j = 0; j < 3; j++) atomic_add(y + j, x[I] & 7); }

// As in CLBlast's small products: whole groups take one arm, and the loop in each may have no pass.
FUSES_ON_CPU(loops_of_barriers_in_both_arms, uint, uint) { // not on pocl-5, not on pocl-6
    local uint cells[64];
    uint v = x[I];
    if (I < n / 128 * 64) for (int j = 0; j < n / 256 % 3; j++) { ROTATE(v); }
    else for (int j = 0; j < n / 256 % 2; j++) { v++; ROTATE(v); }
    y[I] = v;
}
FUSES_ON_CPU(no_work_item_takes_the_arm, uint, uint) { int zero = n < 0; if (I >= n) { uint far = x[0x7fffffffffL] / zero; SYNC; y[I] = far; } z[I] = x[I]; } // not on intel
FUSES_ON_CPU(endless_loop_in_an_arm_that_none_takes, uint, uint) { if (I >= n) for (int j = 0; j != n + 1; j += 2) SYNC; y[I] = x[I]; }
MAY_FUSE(uniform_work_under_a_mask, uint, uint) { uint a = 1, b = 2; if (L & 2) { a = n; for (int j = 0; j < 3; j++) { b += j; if (0) SYNC; } } else { if (0) SYNC; a += 7; } y[I] = a * 16 + b; }
MAY_FUSE(own_break_and_continue_around_a_dead_barrier, uint, uint) {
    uint sum = 0;
    int j = 0;
    for (; j < 6; j++) { if (x[I] >> j & 1) continue; if (0) SYNC; if ((x[I] >> j & 14) == 2) break; sum += j; }
    y[I] = sum * 8 + j;
}
