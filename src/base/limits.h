/* Sizes past which the library refuses, quickly and by name. docs/limits.md lists them. */
#ifndef GRT_BASE_LIMITS_H
#define GRT_BASE_LIMITS_H

enum {
    LIMIT_NODES = 1 << 24,        /* in a graph, children and bodies included */
    LIMIT_EDGES = 1 << 28,        /* likewise */
    LIMIT_NESTING = 256,          /* child graphs and bodies inside one another */
    LIMIT_BODIES = 1 << 16,       /* of a switch node */
    LIMIT_SOURCE_BYTES = 1 << 26, /* of OpenCL C or SPIR-V in a module */
    LIMIT_PARAMETERS = 1024,      /* of a kernel */
};

#endif
