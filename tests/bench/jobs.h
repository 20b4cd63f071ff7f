/* The work that is measured. Each function fills a zeroed job, but for its topology. */
#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include "runtime.h"

/* SAXPY nodes, each on two arrays of its own with 1 to `size` floats. */
void job_fragments(struct job *job, int size, int nodes);
/* One SAXPY on `size` floats, cut into equal pieces. */
void job_pieces(struct job *job, int size, int nodes);
/* Two elementwise kernels in turn. */
void job_chain(struct job *job, int size, int nodes);
/* Three-point sweeps between two arrays. */
void job_stencil(struct job *job, int size, int nodes);

/* The samples' programs. */
void job_fdtd(struct job *job, int side, int steps);
void job_decode(struct job *job, int layers, int tokens);
void job_solver(struct job *job, int side, int unused);

/* Each fuses the job that the function of its name made, into a zeroed one. End to end, its arrays begin with
 * the bytes of the original's. */
void fragments_by_hand(struct job *fused, const struct job *original);
void pieces_by_hand(struct job *fused, const struct job *original);
/* The size is a multiple of 256 and the nodes are even. */
void chain_by_hand(struct job *fused, const struct job *original);
/* The size is at most 2048 and the nodes are even. */
void stencil_by_hand(struct job *fused, const struct job *original);

#endif
