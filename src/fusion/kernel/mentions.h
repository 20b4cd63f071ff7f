/* What a kernel names outside its functions, and what those words say of it. */
#ifndef GRT_FUSION_KERNEL_MENTIONS_H
#define GRT_FUSION_KERNEL_MENTIONS_H

#include "fusion/kernel/syntax.h"

/* Stands for the prefix that makes a kernel's names its own, until a program is put together. */
#define PREFIX "\001"

struct mentions {
    bool *needed; /* by declaration of the unit; for heap_free, also on failure */
    bool uses_floats, uses_doubles;
    bool needs_its_version; /* of OpenCL C */
};

/* Fills zeroed mentions, and declines a kernel that names what cannot move. False when memory runs out. */
bool mentions_find(struct mentions *mentions, struct sketch *sketch);

/* Whether the identifier is a member's or an attribute's name, which program scope has no say in. */
bool names_a_member(const struct token *tokens, uint32_t at);

#endif
