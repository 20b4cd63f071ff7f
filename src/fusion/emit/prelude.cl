/* What every generated program starts with: records, arguments and ids. */
#if __OPENCL_C_VERSION__ >= 120
#define GRT_INLINE static inline __attribute__((always_inline))
#else
#define GRT_INLINE __attribute__((always_inline))
#endif

typedef struct table_launch grt_launch;

/* What a work-item of the original launch knows of itself. Its span counts those, from it on, that run in
 * lockstep. */
typedef struct {
    int x, y, z, local_x, local_y, local_z, group_x, group_y, group_z;
    int width, height, depth, block_x, block_y, block_z, offset_x, offset_y, offset_z;
    int dims, inside, team, span_x, span_y, span_z;
} grt_item;
#define GRT_CONTEXT GRT_TABLE const grt_launch *grt_record, __global uchar *__local *grt_buffers
#define GRT_ARGUMENT(offset) ((GRT_TABLE const uchar *)grt_record + offset)
#define GRT_VALUE(offset) ((GRT_TABLE const uchar *)grt_fresh + offset)
#define GRT_POINTER(offset) grt_pointer(*(GRT_TABLE const ulong *)GRT_ARGUMENT(offset), grt_buffers)
#define GRT_LOCAL(offset) ((__local void *)(grt_arena + *(GRT_TABLE const uint *)GRT_ARGUMENT(offset)))
GRT_INLINE __global void *grt_pointer(ulong code, __global uchar *__local *buffers) {
#if GRT_BUFFERS
    return buffers[code >> BUFFER_INDEX_SHIFT] + (code & (((ulong)1 << BUFFER_INDEX_SHIFT) - 1));
#elif GRT_REWINDS
    /* In place of a buffer's index, a temporary has its bytes for each work-item. buffers[0] holds a number of
     * work-items: how far the task is from its first slice. */
    return (__global void *)(size_t)((code & (((ulong)1 << BUFFER_INDEX_SHIFT) - 1)) -
                                     (code >> BUFFER_INDEX_SHIFT) * (size_t)buffers[0]);
#else
    return (__global void *)(size_t)code;
#endif
}

/* These give an int, which the caller widens. Intel's compiler would otherwise lose track of `int i = ...`
 * before it inlines them, and take x[i - 1] for a gather. */
#define GRT_ASK(name, x, y, z, beyond) GRT_INLINE int grt_##name(grt_item it, uint d) { \
    return d == 0 ? (x) : d == 1 ? (y) : d == 2 ? (z) : beyond; }
GRT_ASK(get_global_id, it.x, it.y, it.z, 0)
GRT_ASK(get_local_id, it.local_x, it.local_y, it.local_z, 0)
GRT_ASK(get_group_id, it.group_x, it.group_y, it.group_z, 0)
GRT_ASK(get_global_size, it.width, it.height, it.depth, 1)
GRT_ASK(get_local_size, it.block_x, it.block_y, it.block_z, 1)
GRT_ASK(get_enqueued_local_size, it.block_x, it.block_y, it.block_z, 1)
GRT_ASK(get_num_groups, it.width / it.block_x, it.height / it.block_y, it.depth / it.block_z, 1)
GRT_ASK(get_global_offset, it.offset_x, it.offset_y, it.offset_z, 0)
GRT_INLINE uint grt_get_work_dim(grt_item it) { return it.dims; }
GRT_INLINE int grt_get_local_linear_id(grt_item it) {
    return (it.local_z * it.block_y + it.local_y) * it.block_x + it.local_x;
}

GRT_INLINE int grt_get_global_linear_id(grt_item it) {
    return ((it.z - it.offset_z) * it.height + it.y - it.offset_y) * it.width + it.x - it.offset_x;
}

/* The quotient by an inverse is at most one too small. */
GRT_INLINE uint grt_divide(uint number, uint by, uint inverse) {
    const uint quotient = mul_hi(number, inverse);
    return quotient + (number - quotient * by >= by);
}

GRT_INLINE grt_item grt_place(GRT_TABLE const grt_launch *launch, uint x, uint y, uint z) {
    const uint group_x = grt_divide(x, launch->block_x, launch->block_x_inverse);
    const int offset_x = GRT_OFFSETS ? launch->offset_x : 0, offset_y = GRT_OFFSETS ? launch->offset_y : 0,
              offset_z = GRT_OFFSETS ? launch->offset_z : 0;
    grt_item it = {x + offset_x, y + offset_y, z + offset_z,
        x - group_x * launch->block_x, y % launch->block_y, z % launch->block_z,
        group_x, y / launch->block_y, z / launch->block_z,
        launch->width, launch->height, launch->depth, launch->block_x, launch->block_y, launch->block_z,
        offset_x, offset_y, offset_z, launch->dims, 0, 0,
        launch->block_x, launch->block_y, launch->block_z};
    return it;
}

#define GRT_UNFOLD(at, width, rows, height) uint x = at, y = rows, z = 0; x -= y * (width); \
    if (y >= (height)) { z = y / (height); y -= z * (height); }
#define GRT_ROWS_BELOW(at, grid) grt_divide(at, grid->width, grid->width_inverse)
#define GRT_UNFOLD_ITEM(at, grid) GRT_UNFOLD(at, grid->width, GRT_ROWS_BELOW(at, grid), grid->height)
GRT_INLINE grt_item grt_moved(grt_item it, int x, int y, int z) {
    it.x += x; it.y += y; it.z += z;
    it.local_x += x; it.local_y += y; it.local_z += z;
    return it;
}

GRT_INLINE grt_item grt_group_at(GRT_TABLE const grt_launch *launch, uint at) {
    uint rows = 0;
    if (at >= launch->groups_x) rows = at / launch->groups_x;
    GRT_UNFOLD(at, launch->groups_x, rows, launch->groups_y)
    grt_item it = grt_place(launch, x * launch->block_x, y * launch->block_y, z * launch->block_z);
    it.local_x = it.local_y = it.local_z = 0;
    it.group_x = x; it.group_y = y; it.group_z = z;
    return it;
}

#define GRT_BLOCKS_IN(items) grt_divide(items, grt_record->block_items, grt_record->block_items_inverse)
#define GRT_GROUPS_BELOW(at) GRT_BLOCKS_IN((at) + grt_record->block_items - 1)

#define GRT_EACH_HELD _Pragma("unroll") for (uint k = 0; k < GRT_DEPTH; k++)

/* Within a sequence there is no switch to keep the compiler from contracting across nodes. Instead, each
 * node gets its values through an exclusive or with a zero that comes from its record. */
#define GRT_NEXT_RECORD next += GRT_QUADS, record = (GRT_TABLE const grt_launch *)(records + next);
#define GRT_HIDE(slot, type, word) { \
    union { word words[sizeof(type) / sizeof(word)]; type value; } hidden; \
    hidden.value = value##slot[k]; \
    _Pragma("unroll") for (uint w = 0; w < sizeof(type) / sizeof(word); w++) hidden.words[w] ^= record->items >> 31; \
    value##slot[k] = hidden.value; }
