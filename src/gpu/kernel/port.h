/* What port.c and prologue_epilogue.c share. */
#ifndef SF_GPU_KERNEL_PORT_H
#define SF_GPU_KERNEL_PORT_H

#include "gpu/kernel/emitter.h"

/* The parts of one value's address that are not linear in the dims. */
typedef struct {
    const sf_item *item;
    const sf_port *port;
    int side, j;
    sf_index mapped, hermitian;   /* its indices along the port's dims of those names */
    sf_index moved, factor_moved; /* what shifts add to the addresses, in scalars */
    sf_ref guard;                 /* false for padding and for dropped values */
    /* At a twisted side the limits set these instead: a guard for each part, and the scalars
     * between them. */
    sf_ref part_guards[2];
    int64_t part_stride;
    sf_ref mirrored; /* its conjugate is stored, at bin N - k */
    sf_ref real_bin; /* it is the DC or Nyquist bin of a real signal */
} sf_location;

/* A channel at a location in global memory, counted from the tile's start. */
sf_index sf_channel_at(const sf_emitter *e, const sf_location *at, sf_channel channel);

/* Narrows the location's guard. */
static inline void sf_require(const sf_emitter *e, sf_location *at, sf_ref condition) {
    at->guard = sf_ir_op2(e->ir, SF_OP_AND, at->guard, condition);
}

/* A map's value at a location, with value j in place of the location's own. */
sf_index sf_index_at(const sf_emitter *e, const sf_location *at, const sf_linear_map *linear,
                     int j);

/* open_port.c: what an open pass does instead, where port.c would take constants from the pass. */
sf_ref sf_is_open_real_bin(const sf_emitter *e, sf_index bin);
void sf_mirror_open_bin(const sf_emitter *e, sf_location *at, sf_index k2);
void sf_apply_open_bound(const sf_emitter *e, sf_location *at);
sf_index sf_open_upper_bin(const sf_emitter *e, sf_location *at, sf_index k);
void sf_locate_open(const sf_emitter *e, const sf_location *at, sf_place *place);
void sf_redirect_open(const sf_emitter *e, const sf_location *at, sf_index column, sf_place *place);

/* prologue_epilogue.c; `place` is the location's in global memory, or in a replica that is written.
 */
sf_index sf_index_along(const sf_emitter *e, const sf_location *at, int64_t axis);
void sf_apply_limits(const sf_emitter *e, sf_location *at);
sf_complex sf_prologue_load(const sf_emitter *e, const sf_location *at, sf_place place);
void sf_epilogue_store(const sf_emitter *e, const sf_location *at, sf_place place, sf_complex x);

#endif
