/* Loops over work-items, for a device on which one thread plays a whole work-group.
 *
 * A row is the longest run of work-items that differ only in x; `cuts` ends it with its group. Its interior
 * has no bounds checks left, and so vectorises without masks. */
#define GRT_VECTORISE _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#define GRT_SCALAR _Pragma("clang loop vectorize(disable) interleave(disable)")
typedef struct { grt_item first; int length, inner_begin, inner_end, end; } grt_row;
GRT_INLINE grt_row grt_row_at(__global const grt_launch *launch, uint at, uint high, int cuts) {
    GRT_UNFOLD_ITEM(at, launch)
    grt_row row;
    row.first = grt_place(launch, x, y, z);
    row.length = min(launch->width - x, high - at);
    if (cuts) row.length = min(row.length, row.first.block_x - row.first.local_x);
    row.end = clamp(launch->live_width - (int)x, 0, row.length);
    int is_inner = (int)y >= launch->low_y && (int)y < launch->high_y &&
                   (int)z >= launch->low_z && (int)z < launch->high_z;
    row.inner_begin = is_inner ? clamp(launch->low_x - (int)x, 0, row.end) : row.end;
    row.inner_end = clamp(launch->high_x - (int)x, row.inner_begin, row.end);
    row.inner_begin += row.first.x; row.inner_end += row.first.x; row.end += row.first.x;
    return row;
}

GRT_INLINE grt_item grt_along(grt_item it, int x, int inside) {
    it.inside = inside;
    it.local_x += x - it.x;
    it.x = x;
    return it;
}

GRT_INLINE grt_item grt_stretch(grt_item it, int x, int count) {
    it.span_x = count; it.span_y = it.span_z = 1;
    return grt_along(it, x, 1);
}

#define GRT_ROWS for (int grt_z = 0; grt_z < grt_group.span_z; grt_z++) \
    for (int grt_y = 0; grt_y < grt_group.span_y; grt_y++)
#define GRT_ITEMS(count) for (int grt_x = 0; grt_x < (count); grt_x++)
#define GRT_MEMBER const grt_item grt_it = grt_moved(grt_group, grt_x, grt_y, grt_z); \
    const int grt_i = (grt_z * grt_group.span_y + grt_y) * grt_group.span_x + grt_x;
#define GRT_LIMIT(type, bound) if (!((type)0 < bound)) grt_limit = 0; \
    else if ((type)(grt_group.span_x - 1) < bound) grt_limit = grt_group.span_x; \
    else { grt_limit = (int)bound; grt_limit += (type)grt_limit < bound; }
#define GRT_COPY(to, from) for (uint grt_b = 0; grt_b < sizeof(from); grt_b++) \
    ((char *)to)[grt_b] = ((const char *)from)[grt_b]

/* Work-items that wait for `point` go on, and those that were running wait for `instead`. Returns whether any
 * runs. */
GRT_INLINE int grt_resume(grt_item group, int *wait, int point, int instead) {
    int any = 0;
    for (int i = 0; i < group.span_x * group.span_y * group.span_z; i++) {
        wait[i] = !wait[i] ? instead : wait[i] == point ? 0 : wait[i];
        any |= !wait[i];
    }
    return any;
}

#define GRT_RESUME(point, instead) grt_any = grt_resume(grt_group, grt_wait, point, instead)
#define GRT_NONE_WAITS int grt_wait[GRT_BLOCK], grt_any = 1; \
    for (int i = 0; i < grt_group.span_x * grt_group.span_y * grt_group.span_z; i++) grt_wait[i] = 0;

/* Runs a grid-stride loop a lap at a time, for the work-items from grt_from to below grt_to. Where a counter
 * might wrap, they take turns instead. */
#define GRT_SMALL(number) ((number) < (1 << 30))
#define GRT_LAPS(type, compared, counter) GRT_ROWS \
    for (int grt_from = 0, grt_length; grt_from < grt_group.span_x; grt_from += grt_length) { \
        const int grt_base = (grt_z * grt_group.span_y + grt_y) * grt_group.span_x; \
        const type grt_last = counter[grt_base + grt_group.span_x - 1]; \
        type grt_first = counter[grt_base + grt_from]; \
        grt_length = grt_group.span_x - grt_from; \
        if (!(grt_first >= 0 && GRT_SMALL(grt_first) && grt_last == grt_first + (grt_length - 1) && \
              GRT_SMALL(grt_bound) && grt_step > 0 && GRT_SMALL(grt_step))) grt_length = 1; \
        for (; (compared)grt_first < grt_bound; grt_first += grt_step) { \
            const int grt_to = grt_from + (grt_length == 1 ? 1 : min(grt_length, (int)(grt_bound - grt_first)));
#define GRT_END_LAPS } }

/* A sequence is one loop over the interior of several records. What they write waits in registers, and is stored
 * once, after the last of them. It returns whether the slice also has work-items outside the interior.
 * `restrict` lets the compiler load the arguments before the loop. */
#define GRT_CACHED_FORM __attribute__((always_inline)) /* LLVM 15 loses the loop's hint on a static one */
typedef struct { int is_set; __global void *address; } grt_dirt;
#define GRT_READ(slot, element) (grt_dirty##slot->is_set ? *grt_value##slot : element)
#define GRT_KEEP(slot, element) (*(*grt_value##slot = GRT_READ(slot, element), grt_dirty##slot->is_set = 1, \
    grt_dirty##slot->address = (__global void *)&element, grt_value##slot))
#define GRT_CLEAN_SLOT(slot, type) type value##slot[1] = {0}; grt_dirt dirty##slot = {0};
#define GRT_WRITE_BACK(slot, type) if (dirty##slot.is_set) *(__global type *)dirty##slot.address = value##slot[0];
#define GRT_BEGIN_SEQUENCE(number) GRT_INLINE int grt_sequence##number(__global const uint4 *restrict records, \
        __global uchar *__local *restrict buffers, uint low, uint high) { \
    int has_edge = 0; \
    for (uint at = low; at < high;) { \
        const grt_row row = grt_row_at((__global const grt_launch *)records, at, high, 0); \
        at += row.length; \
        has_edge |= row.inner_end - row.inner_begin != row.length; \
        _Pragma("clang loop vectorize(assume_safety) interleave_count(4)") \
        for (int x = row.inner_begin; x < row.inner_end; x++) { \
            const int xs[1] = {x}, ys[1] = {row.first.y}, zs[1] = {row.first.z}; \
            uint next = 0; \
            __global const grt_launch *record = (__global const grt_launch *)records; \
            GRT_EACH_SLOT(GRT_CLEAN_SLOT)
#define GRT_END_SEQUENCE GRT_EACH_SLOT(GRT_WRITE_BACK) } } return has_edge; }
#define GRT_SEQUENCE_CASE(number, length) case number: \
    if (grt_sequence##number(records + next, buffers, low, end)) break; \
    next += (length - 1) * GRT_QUADS; \
    continue;
