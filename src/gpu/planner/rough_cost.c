/* A quick estimate for an untiled pass, from its tile sizes and contiguous runs alone. */
#include <math.h>

#include "base/number.h"
#include "gpu/planner/tile_batch.h"

enum { KB = 1024 };

/* In copies of the data. Large tiles lower the occupancy, so less work overlaps their loads. */
static double size_penalty(const sf_gpu *gpu, int64_t bytes) {
    if (bytes > gpu->shared_per_block * (int64_t)gpu->max_cluster / 3 &&
        bytes > gpu->shared_per_block)
        return INFINITY;
    double share = (double)bytes / gpu->shared_per_sm;
    return share <= 1 ? 1.05 + 0.5 * share : 1.5 + 0.1 * share;
}

static double run_penalty(int64_t bytes) {
    double shortness = SF_CACHE_LINE_BYTES / (double)bytes;
    return 1 + 0.06 * shortness * sf_lesser(shortness, 6);
}

/* Of both sides. It is called for every partition, and so does without building the pass. */
static double run_penalties(const sf_untiled_pass *untiled, sf_tile_batch batch) {
    sf_added_axis added[SF_MAX_AXES];
    int count = 0;
    for (; count < batch.whole; count++)
        added[count] = (sf_added_axis){untiled->free[count].stride, untiled->free[count].count};
    if (batch.cut != SF_NONE)
        added[count++] = (sf_added_axis){untiled->free[batch.cut].stride, batch.width};
    return run_penalty(sf_run_with(&untiled->pass, SF_SIGNAL, added, count)) +
           run_penalty(sf_run_with(&untiled->pass, SF_SPECTRUM, added, count));
}

double sf_guess_tiling(const sf_model *model, const sf_untiled_pass *untiled) {
    int64_t line_bytes = sf_line_bytes(untiled);
    int64_t lines = sf_line_count(untiled);
    double copy = sf_predict_copy(model, 2.0 * (double)line_bytes * (double)lines);
    sf_tile_batch choices[SF_MAX_TILE_BATCHES];
    int count = sf_list_tile_batches(choices, untiled,
                                     sf_min(sf_max(64, lines >> 24), SF_LARGEST_TILE / line_bytes));
    double best = INFINITY;
    for (int i = 0; i < count; i++) {
        const int64_t tile_lines = sf_tile_lines(untiled, choices[i]),
                      bytes = line_bytes * tile_lines;
        bool telling = sf_is_power_of_two(choices[i].width) || i == count - 1;
        if (!telling || lines / tile_lines >= SF_MOST_TILES)
            continue;
        double runs = run_penalties(untiled, choices[i]);
        /* An SM alone gets through about 20 KB in a microsecond. */
        double one_block = (double)sf_min(bytes, model->gpu->shared_per_block) / (20 * KB);
        best = sf_lesser(best, copy * size_penalty(model->gpu, bytes) * runs / 2 + one_block);
    }
    return best * sf_noise(model, &untiled->pass, sizeof untiled->pass);
}
