#include "gpu/kernel/registers.h"

#include "base/number.h"
#include "device/gpu.h"
#include "math/codelet.h"

enum { REGISTERS_PER_QUARTER = 16384, MOST_REGISTERS = 255 };

/* Loads from global memory are in flight together while they fit this many registers. */
enum { REGISTERS_IN_FLIGHT = 64 };

/* For addresses, and for the compiler to order the arithmetic. */
enum { OVERHEAD = 18 };

/* Early table loads leave this many free; with fewer, the compiler starts to spill. */
enum { SLACK = 8 };

static int words_per_scalar(const sf_schedule *schedule) {
    return sf_format_bytes(schedule->pass->working) / 4;
}

/* A cosine or sine transform's twiddle is loaded with each value, unless its table is split. */
static int twiddle_scalars(const sf_schedule *s, const sf_stage *stage) {
    const int side = sf_read_side(s->pass);
    const int16_t *tables = s->trig_roots[side];
    const bool is_whole = tables[0] != SF_NONE && tables[1] == SF_NONE;
    return stage->ports[side].layout == SF_NONE && is_whole ? 2 : 0;
}

/* For each value that the stage reads. */
static int loaded_scalars(const sf_schedule *s, const sf_stage *stage) {
    return (sf_port_is_real(s, stage, sf_read_side(s->pass)) ? 1 : 2) + twiddle_scalars(s, stage);
}

int sf_rounds_together(const sf_schedule *schedule, const sf_stage *stage) {
    int side = sf_read_side(schedule->pass), rounds = sf_stage_rounds(schedule, stage);
    if (sf_stage_rearranges(schedule, stage))
        return rounds;
    bool copies = stage->action_count == 0;
    if (stage->ports[side].layout != SF_NONE && !copies)
        return 1;
    int registers = sf_held_count(schedule, &stage->ports[side]) * words_per_scalar(schedule) *
                    loaded_scalars(schedule, stage);
    int room = stage->ports[side].layout == SF_NONE ? REGISTERS_IN_FLIGHT : REGISTERS_IN_FLIGHT / 4;
    int groups = (int)sf_ceil_div(rounds, sf_max(1, room / sf_max(1, registers)));
    return (int)sf_ceil_div(rounds, sf_max(1, groups));
}

static int value_scalars(const sf_schedule *s, const sf_stage *stage) {
    int radix = sf_stage_radix(s, stage), side = sf_read_side(s->pass), butterflies = 0;
    for (int a = 0; a < stage->action_count; a++)
        butterflies +=
            stage->actions[a] == SF_ACT_BUTTERFLY || stage->actions[a] == SF_ACT_LAYERED_BUTTERFLY;
    bool real = butterflies == 0 && sf_port_is_real(s, stage, SF_SIGNAL);
    /* An odd prime's results all stay live while a second butterfly waits for them. */
    int primes = butterflies > 1 ? (int)sf_rough_part(radix, 5) : 1;
    int waiting = (sf_rounds_together(s, stage) - 1) * sf_held_count(s, &stage->ports[side]) *
                  loaded_scalars(s, stage);
    return waiting + (real ? 1 : 2) * radix +
           twiddle_scalars(s, stage) * sf_held_count(s, &stage->ports[side]) + 2 * primes;
}

int sf_registers_needed(const sf_schedule *schedule) {
    int64_t most = 0;
    for (const sf_stage *stage = schedule->stages; stage < schedule->stages + schedule->stage_count;
         stage++)
        most =
            sf_max(most, value_scalars(schedule, stage) + sf_stage_radix(schedule, stage) / 4 + 4);
    return (int)most * words_per_scalar(schedule) + OVERHEAD;
}

int sf_registers_for_primes(const sf_schedule *schedule) {
    enum { LARGEST_SMALL_PRIME = 19 };
    int64_t prime = 0;
    for (const sf_stage *stage = schedule->stages; stage < schedule->stages + schedule->stage_count;
         stage++) {
        const int64_t own = sf_rough_part(sf_stage_radix(schedule, stage), LARGEST_SMALL_PRIME);
        if (!sf_port_is_real(schedule, stage, SF_SIGNAL) && !sf_codelet_takes_rader((int)own))
            prime = sf_max(prime, own);
    }
    return (int)(prime * 10 / 3) * words_per_scalar(schedule) + OVERHEAD;
}

int sf_registers_allowed(int threads, int resident_blocks) {
    int64_t warps = sf_ceil_div(resident_blocks * sf_ceil_div(threads, SF_WARP), 4);
    return (int)sf_min(MOST_REGISTERS, REGISTERS_PER_QUARTER / (SF_WARP * warps) / 8 * 8);
}

int sf_registers_for_tables(const sf_schedule *schedule, const sf_stage *stage) {
    const sf_pass *pass = schedule->pass;
    return sf_registers_allowed(pass->threads, pass->resident_blocks) - OVERHEAD - SLACK -
           value_scalars(schedule, stage) * words_per_scalar(schedule);
}
