/* What the compiler, which is in the Python package, hands to the plug-in: the buffers and the nodes of one
 * graph. graphrt/jax/plugin.py declares the same structs. The two ship together, so this is no public
 * interface, and the plug-in trusts what it is given. */
#ifndef GRT_PJRT_PROGRAM_H
#define GRT_PJRT_PROGRAM_H

#include <graphrt/graphrt.h>

enum { PROGRAM_NONE = -1 };

enum program_storage {
    STORAGE_TEMPORARY, /* graph memory */
    STORAGE_CONSTANT,
    STORAGE_CONDITION, /* a conditional handle */
    STORAGE_INPUT,
    STORAGE_OUTPUT,
};

struct program_buffer {
    int32_t storage;
    int32_t index; /* of the input or output */
    uint64_t bytes;
    const void *contents; /* of a constant */
};

struct program_input {
    uint64_t bytes;
    int32_t is_donated;
};

struct program_output {
    int32_t type;
    int32_t donor; /* the input whose contents it starts with, or PROGRAM_NONE */
    uint32_t rank;
};

/* An offset in a buffer, or with PROGRAM_NONE the bytes of a value. */
struct program_argument {
    int32_t buffer;
    uint64_t value;
};

/* A kernel, or without a function a conditional node, whose one argument is its condition. Nodes come after
 * their dependencies and after the node that they are in. */
struct program_node {
    grtFunction_t function;
    int32_t parent; /* the conditional node that it is in, or PROGRAM_NONE */
    uint32_t body;  /* of that node */
    uint32_t first_argument, argument_count;
    uint32_t first_dependency, dependency_count;
    grtDim3 grid, block;
    int32_t conditional_type;
    uint32_t body_count;
};

#define PROGRAM_LIST(type)                                                                                   \
    struct {                                                                                                 \
        const type *at;                                                                                      \
        size_t count;                                                                                        \
    }

struct program_description {
    int32_t device;
    PROGRAM_LIST(char) name;
    PROGRAM_LIST(char) device_assignment; /* a serialised DeviceAssignmentProto */
    PROGRAM_LIST(struct program_input) inputs;
    PROGRAM_LIST(struct program_output) outputs;
    PROGRAM_LIST(int64_t) output_dims; /* of one output after another */
    PROGRAM_LIST(struct program_buffer) buffers;
    PROGRAM_LIST(struct program_node) nodes;
    PROGRAM_LIST(struct program_argument) arguments;
    PROGRAM_LIST(uint32_t) dependencies;
};

struct pjrt_compilation;

/* Gets a StableHLO artifact and a serialised CompileOptionsProto. Before it returns, it calls one of the two
 * functions that take the compilation. Several threads may be in it. */
typedef void (*pjrt_compiler)(struct pjrt_compilation *compilation, const char *code, size_t code_size,
                              const char *options, size_t options_size);

/* The version is the newest that the compiler reads. Call it before JAX loads the plug-in. */
GRT_API void grtPjrtSetCompiler(pjrt_compiler compiler, const int64_t stablehlo_version[3]);
/* Copies all that the description points to. Its functions' modules must stay loaded. */
GRT_API void grtPjrtAccept(struct pjrt_compilation *compilation, const struct program_description *program);
GRT_API void grtPjrtRefuse(struct pjrt_compilation *compilation, grtError_t error, const char *reason);

/* Waits for the fused kernels of each executable that has been called, and reports it. `name` has no NUL.
 * The device is locked meanwhile. */
typedef void (*pjrt_reporter)(const char *name, size_t name_size, const grtGraphExecInfo *info);
GRT_API grtError_t grtPjrtUpload(pjrt_reporter report);

#endif
