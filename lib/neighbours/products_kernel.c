#include "neighbours/panel.h"
#include "neighbours/products.h"

/* The rows from `row` on with a panel of columns, up to the diagonal and mirrored in it. */
static void multiply_rows_from(const rgs_gram_task *task, int64_t row, int64_t first, int64_t lanes,
                               const float *panel)
{
    const float *group[RGS_GROUP];
    for (int g = 0; g < RGS_GROUP; g++)
        group[g] = task->rows[RGS_MIN(row + g, task->count - 1)];
    lanes = RGS_MIN(lanes, rgs_round_up(row + RGS_GROUP - first, RGS_REGISTER_FLOATS));
    _Alignas(64) rgs_group_sums sums;
    rgs_multiply_group(panel, lanes, group, task->width, sums);
    for (int g = 0; g < RGS_GROUP; g++)
        group[g] = sums[g];
    for (int64_t lane = 0; lane < lanes; lane += RGS_REGISTER_FLOATS) {
        const int64_t column = first + lane;
        for (int64_t g = 0; g < RGS_MIN(RGS_GROUP, task->count - row); g++)
            memcpy(task->out + (row + g) * task->stride + column, sums[g] + lane,
                   sizeof(rgs_register));
        if (column + RGS_REGISTER_FLOATS <= row && row < task->columns)
            rgs_transpose_group(group, lane, task->out + column * task->stride + row, task->stride);
    }
}

void RGS_KERNEL(rgs_multiply_rows)(const rgs_gram_task *task, int64_t first, int64_t end,
                                   float *panel)
{
    for (; first < end; first += RGS_PANEL) {
        const int64_t count = RGS_MIN(RGS_PANEL, end - first);
        const int64_t lanes = rgs_round_up(count, RGS_REGISTER_FLOATS);
        rgs_pack_panel(task->rows + first, count, lanes, task->width, panel);
        for (int64_t row = first; row < task->count; row += RGS_GROUP)
            multiply_rows_from(task, row, first, lanes, panel);
    }
}
