/* Work-items as lanes of a real work-group. A team is the lanes that play one group of a kernel with
 * barriers.
 *
 * GRT_AFRESH adds a zero that the compiler cannot see through. Otherwise it could lift a product of arguments
 * out of the loop over work-items, away from the sum that it is contracted with in the original. */
#define GRT_AFRESH(record, at) ((record) + ((at) >> 31))
#define GRT_CACHED_FORM GRT_INLINE
typedef uint grt_dirt; /* a bit for each of the lane's work-items that has written the slot */
#define GRT_READ(slot, element) (grt_slotted >> slot & 1 ? *grt_value##slot : element)
#define GRT_KEEP(slot, element) (*(*grt_dirty##slot |= grt_bit, grt_value##slot))

GRT_INLINE grt_item grt_member_at(__local const grt_launch *launch, uint group, uint member, int team) {
    GRT_UNFOLD(member, launch->block_x, grt_divide(member, launch->block_x, launch->block_x_inverse),
               launch->block_y)
    grt_item it = grt_moved(grt_group_at(launch, group), x, y, z);
    it.team = team;
    return it;
}

#if GRT_TEAMS > 1
GRT_INLINE void grt_team_barrier(grt_item it) {
    int name = it.team + 1, count = it.block_x * it.block_y * it.block_z;
    __asm__ __volatile__("bar.sync %0, %1;" : : "r"(name), "r"(count) : "memory");
}

#define GRT_BARRIER(call) grt_team_barrier(grt_it)
#define GRT_TEAM GRT_BLOCKS_IN(grt_lane)
#define GRT_TEAM_COUNT grt_record->teams
#else
#define GRT_BARRIER(call) call
#define GRT_TEAM 0
#define GRT_TEAM_COUNT 1
#endif
