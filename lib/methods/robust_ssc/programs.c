#include "methods/robust_ssc/programs.h"

#include <math.h>

#include "core/report.h"
#include "core/team.h"

typedef struct worker_state {
    rgs_simplex simplex;
    double *space;
    int64_t most_steps, unsolved;
} worker_state;

typedef struct programs_job {
    const rgs_programs *programs;
    rgs_isa isa;
    int64_t steps;
    worker_state *workers;
    rgs_matrix w;
} programs_job;

rogsure_status rgs_check_programs(const rgs_context *context, int64_t samples, int64_t rows,
                                  int64_t space, double doubles)
{
    const double n = (double)samples, capacity = (double)rgs_simplex_capacity(samples, rows);
    const double worker = capacity * (capacity + 7) + 3 * n + 5 * (double)rows + (double)space;
    return rgs_check_memory(context, "this form of robust-ssc",
                            sizeof(double) * (doubles + n * n + context->threads * worker));
}

static rgs_simplex allocate_simplex(rgs_arena *arena, int64_t atoms, int64_t rows)
{
    const int64_t capacity = rgs_simplex_capacity(atoms, rows), block = capacity * capacity;
    return (rgs_simplex){.capacity = capacity,
                         .used = RGS_ALLOC_RAW(arena, int32_t, capacity),
                         .tight = RGS_ALLOC_RAW(arena, int32_t, capacity),
                         .x = RGS_ALLOC_RAW(arena, double, capacity),
                         .sign = RGS_ALLOC_RAW(arena, double, capacity),
                         .dual = RGS_ALLOC_RAW(arena, double, capacity),
                         .edges = RGS_ALLOC_RAW(arena, double, block),
                         .work = RGS_ALLOC_RAW(arena, double, capacity),
                         .base = RGS_ALLOC_RAW(arena, double, atoms),
                         .cost = RGS_ALLOC_RAW(arena, double, atoms),
                         .slope = RGS_ALLOC_RAW(arena, double, atoms),
                         .residual = RGS_ALLOC_RAW(arena, double, rows),
                         .rate = RGS_ALLOC_RAW(arena, double, rows),
                         .side = RGS_ALLOC_RAW(arena, double, rows),
                         .bends = RGS_ALLOC_RAW(arena, rgs_bend, capacity + rows + 1)};
}

static rogsure_status solve_samples(void *argument, int64_t first, int64_t end, int worker)
{
    const programs_job *job = argument;
    const rgs_programs *programs = job->programs;
    worker_state *state = &job->workers[worker];
    for (int64_t i = first; i < end; i++) {
        rgs_program program = programs->shared;
        program.self = i;
        program.steps = job->steps;
        if (programs->pose)
            programs->pose(programs->source, state->space, &program);
        state->unsolved += !RGS_DISPATCH(job->isa, rgs_simplex_solve)(&program, &state->simplex,
                                                                      rgs_row(&job->w, i));
        state->most_steps = RGS_MAX(state->most_steps, state->simplex.steps);
    }
    return ROGSURE_OK;
}

rogsure_status rgs_solve_programs(rgs_context *context, const rgs_programs *programs,
                                  rgs_arena *arena, rogsure_sparse *w)
{
    const int64_t n = programs->shared.by_atom.rows, rows = programs->shared.by_row.rows;
    RGS_SCRATCH(scratch);
    programs_job job = {
        programs, context->isa, rgs_option_integer(context->config, RGS_OPT_SIMPLEX_STEPS),
        RGS_ALLOC(&scratch, worker_state, context->threads), rgs_matrix_alloc(&scratch, n, n)};
    for (int worker = 0; worker < context->threads && job.workers; worker++) {
        job.workers[worker].simplex = allocate_simplex(&scratch, n, rows);
        job.workers[worker].space = RGS_ALLOC_RAW(&scratch, double, programs->space);
    }
    RGS_TRY(scratch.status);
    RGS_TRY(rgs_parallel(context, "coefficients", n, 1, solve_samples, &job));
    int64_t most_steps = 0, unsolved = 0;
    for (int worker = 0; worker < context->threads; worker++) {
        most_steps = RGS_MAX(most_steps, job.workers[worker].most_steps);
        unsolved += job.workers[worker].unsolved;
    }
    RGS_TRY(rgs_report_number(context, "robust_lambda", programs->shared.penalty));
    RGS_TRY(rgs_report_number(context, "simplex_steps", (double)most_steps));
    RGS_TRY(rgs_report_convergence(context, "the simplex method", unsolved == 0));
    return rgs_sparse_from_dense(&job.w, arena, w);
}
