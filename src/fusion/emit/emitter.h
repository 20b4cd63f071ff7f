/* Prints one kernel so that it runs as part of another: its ids come from a grt_item, its arguments from a
 * record, and its __local variables from a struct of the entry's. */
#ifndef GRT_FUSION_EMIT_EMITTER_H
#define GRT_FUSION_EMIT_EMITTER_H

#include "analysis/vectorising.h"
#include "fusion/plan/summary.h"
#include "ir/print.h"

/* Stands for the prefix that makes a kernel's names its own, until a program is put together. */
#define PREFIX "\001"

enum { MAX_SECTION_BYTES = 256 << 10 };

/* The forms in which a kernel's body is printed. Each is a function PREFIX NAME. */
enum body_form {
    FORM_PLAIN,    /* "kernel": one work-item */
    FORM_CACHED,   /* "cached": likewise, with its elements in registers */
    FORM_TILED,    /* "tiled": likewise, with each direct access sent through a macro PREFIX at<site> */
    FORM_LOCKSTEP, /* "lockstep": a whole group, or part of a row, played by one thread */
};

/* The statements that one loop over the work-items runs. */
struct item_loop {
    struct text prologue, body;
    struct vector_check check;
    uint32_t number;
    bool is_open, is_masked, has_exit, has_waiters;
    const struct ir_node *statement; /* that is being printed */
    const struct ir_node *tail_of;   /* the block that ends with the loop, if its work-items may jump there */
    const char *range; /* a loop over some of a row, in place of that over all work-items; or NULL */
};

struct emitter {
    struct ir_printer printer;
    struct analysis *analysis;
    const struct kernel_summary *summary;
    bool spares_vectoriser; /* a loop with vector_check's `calls_after_merge` stays scalar */
    struct text code, tile_code;

    enum body_form form;
    /* For the lockstep form. */
    struct item_loop loop;
    uint32_t *recomputed_in; /* by variable: the latest loop to declare it */
    const struct ir_node *known_true;
};

/* section.c */

/* Sets the section and the tile section of a summary that has all the rest. It runs inside the analysis's
 * attempt, and so the emitter needs emitter_free whatever happens. */
grtError_t emit_sections(struct emitter *emitter, struct kernel_summary *summary, bool one_thread);
void emitter_free(struct emitter *emitter);
void emit_form(struct emitter *emitter, enum body_form form);
/* After the macro PREFIX arguments, which loads them from the record grt_fresh. */
void emit_invocation(struct emitter *emitter, enum body_form form, const char *item);
/* The cached form and PREFIX run_cached, if the kernel has registers. `record` and `item` are expressions.
 * The item adds grt_zero to its ids, or the compiler would see that they are the same for each node of a
 * chain. */
void emit_cached_forms(struct emitter *emitter, const char *id_type, const char *record, const char *item);

/* cpu.c and gpu.c: each defines the body of PREFIX run, and says which other forms it needs before it. */

void emit_cpu_forms(struct emitter *emitter);
void emit_cpu_run(struct emitter *emitter);
/* What goes before a loop over work-items. */
const char *item_loop_hint(const struct emitter *emitter, const struct vector_check *check);
void emit_gpu_forms(struct emitter *emitter);
void emit_gpu_run(struct emitter *emitter);

/* lockstep.c */

void emit_lockstep_body(struct emitter *emitter);
/* As ir_printer's `override`. */
bool emit_in_lockstep(struct emitter *emitter, const struct ir_node *node, bool is_statement);

static inline void emit(struct emitter *emitter, const char *code) {
    ir_print(&emitter->printer, code);
}

#define EMIT(emitter, ...) text_printf((emitter)->printer.text, __VA_ARGS__)

#endif
