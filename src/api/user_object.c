/* Entry points: user objects. */
#include <graphrt/graphrt.h>

#include "graph/user_object.h"

static grtError_t find_counted(grtUserObject_t handle, unsigned count, struct user_object **object) {
    TRY(user_object_from_handle(handle, object));
    REQUIRE(count > 0, "count is 0");
    return grtSuccess;
}

grtError_t grtUserObjectCreate(grtUserObject_t *object, void *pointer, grtHostFn_t destroy,
                               unsigned int count, unsigned int flags) {
    API_REQUIRE_POINTER(object);
    API_REQUIRE_POINTER(destroy);
    API_REQUIRE(count > 0, "count is 0");
    API_REQUIRE(flags == grtUserObjectNoDestructorSync,
                "flags is 0x%x, and must be grtUserObjectNoDestructorSync", flags);
    return API(user_object_create(pointer, destroy, count, object));
}

grtError_t grtUserObjectRetain(grtUserObject_t object, unsigned int count) {
    struct user_object *found;
    API_TRY(find_counted(object, count, &found));
    user_object_retain(found, count);
    return grtSuccess;
}

grtError_t grtUserObjectRelease(grtUserObject_t object, unsigned int count) {
    struct user_object *found;
    API_TRY(find_counted(object, count, &found));
    user_object_release(found, count);
    return grtSuccess;
}

grtError_t grtGraphRetainUserObject(grtGraph_t graph, grtUserObject_t object, unsigned int count,
                                    unsigned int flags) {
    struct graph *holder;
    struct user_object *found;
    API_TRY(graph_from_handle(graph, &holder));
    API_TRY(find_counted(object, count, &found));
    API_REQUIRE(flags <= grtGraphUserObjectMove, "flags is 0x%x, and must be 0 or grtGraphUserObjectMove",
                flags);
    API_TRY(graph_retain_user_object(holder, found, count));
    if (flags) user_object_release(found, count);
    return grtSuccess;
}

grtError_t grtGraphReleaseUserObject(grtGraph_t graph, grtUserObject_t object, unsigned int count) {
    struct graph *holder;
    struct user_object *found;
    API_TRY(graph_from_handle(graph, &holder));
    API_TRY(find_counted(object, count, &found));
    graph_release_user_object(holder, found, count);
    return grtSuccess;
}
