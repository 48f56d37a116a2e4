#include "kernel/registers.h"

#include "base/card.h"
#include "base/number.h"

enum { REGISTERS_PER_QUARTER = 16384, MOST_REGISTERS = 255 };

/* Loads from global memory are in flight together while they fit this many registers. */
enum { REGISTERS_IN_FLIGHT = 64 };

/* For addresses, and for the compiler to order the arithmetic. */
enum { OVERHEAD = 18 };

/* Left free by early loads. With less, the compiler starts to spill. */
enum { SLACK = 8 };

static int words_per_scalar(const sf_schedule *schedule) {
    return sf_format_bytes(schedule->pass->working) / 4;
}

int sf_rounds_together(const sf_schedule *schedule, const sf_step *step) {
    int side = sf_read_side(schedule->pass), rounds = sf_step_rounds(schedule, step);
    if (sf_step_rearranges(schedule, step))
        return rounds;
    bool copies = step->action_count == 0;
    if (step->ports[side].layout != SF_NONE && !copies)
        return 1;
    int registers = sf_held_count(schedule, &step->ports[side]) * words_per_scalar(schedule) *
                    (sf_port_is_real(schedule, step, side) ? 1 : 2);
    int room = step->ports[side].layout == SF_NONE ? REGISTERS_IN_FLIGHT : REGISTERS_IN_FLIGHT / 4;
    int groups = (int)sf_ceil_div(rounds, sf_max(1, room / sf_max(1, registers)));
    return (int)sf_ceil_div(rounds, sf_max(1, groups));
}

static int value_scalars(const sf_schedule *s, const sf_step *step) {
    int radix = sf_step_radix(s, step), side = sf_read_side(s->pass), butterflies = 0;
    for (int a = 0; a < step->action_count; a++)
        butterflies += step->actions[a] == SF_ACT_BUTTERFLY;
    bool real = butterflies == 0 && sf_port_is_real(s, step, SF_SIGNAL);
    /* An odd prime's results all stay live while a second butterfly waits for them. */
    int primes = butterflies > 1 ? (int)sf_rough_part(radix, 5) : 1;
    int waiting = (sf_rounds_together(s, step) - 1) * sf_held_count(s, &step->ports[side]) *
                  (sf_port_is_real(s, step, side) ? 1 : 2);
    return waiting + (real ? 1 : 2) * radix + 2 * primes;
}

int sf_registers_needed(const sf_schedule *schedule) {
    int64_t most = 0;
    for (const sf_step *step = schedule->steps; step < schedule->steps + schedule->step_count;
         step++)
        most = sf_max(most, value_scalars(schedule, step) + sf_step_radix(schedule, step) / 4 + 4);
    return (int)most * words_per_scalar(schedule) + OVERHEAD;
}

int sf_registers_allowed(int threads, int resident_blocks) {
    int64_t warps = sf_ceil_div(resident_blocks * sf_ceil_div(threads, SF_WARP), 4);
    return (int)sf_min(MOST_REGISTERS, REGISTERS_PER_QUARTER / (SF_WARP * warps) / 8 * 8);
}

int sf_registers_for_tables(const sf_schedule *schedule, const sf_step *step) {
    const sf_pass *pass = schedule->pass;
    return sf_registers_allowed(pass->threads, pass->resident_blocks) - OVERHEAD - SLACK -
           value_scalars(schedule, step) * words_per_scalar(schedule);
}
