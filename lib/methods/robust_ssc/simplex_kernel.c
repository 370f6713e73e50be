/* Each step frees one constraint of the vertex, and follows that edge past every bend at which the
 * objective still falls, as Barrodale and Roberts do for l1 regression. */
#include <string.h>

#include "core/random.h"
#include "linalg/vector.h"
#include "methods/robust_ssc/simplex.h"

/* Slopes below FLAT count as 0, and rates below LEAST_RATE are rounding. The target is moved by up
 * to JITTER, as little as its single precision did, so that no two bends coincide. */
static const double FLAT = 1e-9, LEAST_RATE = 1e-11, JITTER = 1e-8;

/* All convex combinations have the same penalty, so a sample inside the others' hull has many
 * optima, most of them across clusters. An atom's cost rises by this share of its squared distance,
 * which picks the most local one. */
static const double TIE_BREAK = 1e-4;

/* The most by which the updated inverse may miss the conditions of a vertex. */
static const double DRIFT = 1e-5;

/* Edge `q` of the vertex, in the sense (1 or -1) in which the objective falls at the rate `fall`.
 */
typedef struct move {
    int64_t q;
    double sense, fall;
} move;

static double *edge(const rgs_simplex *s, int64_t q)
{
    return s->edges + q * s->capacity;
}

/* Adds the weighted rows `which` of `matrix`, four to a pass over `sum`. */
static void add_rows(const rgs_matrix *matrix, const int32_t *which, const double *weights,
                     int64_t count, double *restrict sum)
{
    const int64_t length = matrix->columns;
    int64_t p = 0;
    for (; p + 4 <= count; p += 4) {
        const double *a = rgs_row(matrix, which[p]), *b = rgs_row(matrix, which[p + 1]);
        const double *c = rgs_row(matrix, which[p + 2]), *d = rgs_row(matrix, which[p + 3]);
        const double *w = weights + p;
        for (int64_t j = 0; j < length; j++)
            sum[j] += w[0] * a[j] + w[1] * b[j] + w[2] * c[j] + w[3] * d[j];
    }
    for (; p < count; p++)
        rgs_daxpy(weights[p], rgs_row(matrix, which[p]), sum, length);
}

/* Only a loss of |r_j| has a gradient, which is the side that r_j is on. */
static void set_side(const rgs_program *program, rgs_simplex *s, int64_t row, double side)
{
    if (!program->gain)
        rgs_daxpy(side - s->side[row], rgs_row(&program->by_row, row), s->base,
                  program->by_row.columns);
    s->side[row] = side;
}

/* Raises the costs by distance, and returns the nearest atom. */
static int64_t favour_near_atoms(const rgs_program *program, double *cost)
{
    const rgs_matrix *atoms = &program->by_atom;
    const double *target = rgs_row(atoms, program->self);
    int64_t nearest = 0;
    double least = INFINITY;
    for (int64_t k = 0; k < atoms->rows; k++) {
        const double distance = rgs_ddistance(rgs_row(atoms, k), target, atoms->columns);
        cost[k] *= 1 + TIE_BREAK * distance;
        if (k != program->self && distance < least) {
            least = distance;
            nearest = k;
        }
    }
    return nearest;
}

/* A boxed program starts from x = 0, and an affine one from the nearest atom. */
static void start(const rgs_program *program, rgs_simplex *s)
{
    const int64_t atoms = program->by_atom.rows, rows = program->by_row.rows;
    rgs_random random = rgs_random_stream(0, 0);
    for (int64_t j = 0; j < rows; j++) {
        s->residual[j] = JITTER * (2 * rgs_random_uniform(&random) - 1);
        s->side[j] = program->gain && j != program->self;
    }
    for (int64_t k = 0; k < atoms; k++) {
        s->base[k] = program->gain ? -program->gain[k] : 0;
        s->cost[k] = program->penalty;
    }
    s->size = s->steps = 0;
    if (program->gain)
        return;
    s->used[0] = (int32_t)favour_near_atoms(program, s->cost);
    s->tight[0] = (int32_t)rows - 1;
    s->x[0] = s->sign[0] = s->edges[0] = 1;
    s->size = 1;
    rgs_daxpy(1, rgs_row(&program->by_atom, s->used[0]), s->residual, rows);
    rgs_daxpy(-1, rgs_row(&program->by_atom, program->self), s->residual, rows);
    for (int64_t j = 0; j < rows - 1; j++)
        set_side(program, s, j, copysign(1, s->residual[j]));
}

/* Sets `dual` and `slope`. For an atom in use, `slope` includes the penalty's, and so is 0. */
static void price(const rgs_program *program, rgs_simplex *s)
{
    for (int64_t p = 0; p < s->size; p++)
        s->work[p] = s->base[s->used[p]] + s->cost[s->used[p]] * s->sign[p];
    for (int64_t q = 0; q < s->size; q++)
        s->dual[q] = -rgs_ddot(edge(s, q), s->work, s->size);
    memcpy(s->slope, s->base, (size_t)program->by_atom.rows * sizeof *s->slope);
    add_rows(&program->by_row, s->tight, s->dual, s->size, s->slope);
    for (int64_t p = 0; p < s->size; p++)
        s->slope[s->used[p]] += s->cost[s->used[p]] * s->sign[p];
    s->slope[program->self] = 0;
}

/* Prepares the spare place of the vertex for `atom`, with the edge on which it rises from 0. */
static void border(const rgs_program *program, rgs_simplex *s, int64_t atom)
{
    const int64_t size = s->size;
    const double *column = rgs_row(&program->by_atom, atom);
    double *fresh = edge(s, size);
    memset(fresh, 0, (size_t)size * sizeof *fresh);
    for (int64_t q = 0; q < size; q++) {
        rgs_daxpy(-column[s->tight[q]], edge(s, q), fresh, size);
        edge(s, q)[size] = 0;
    }
    fresh[size] = 1;
    s->used[size] = (int32_t)atom;
    s->x[size] = 0;
    s->sign[size] = -copysign(1, s->slope[atom]);
}

/* The steepest edge among those of the tight rows and of the most promising atom. Its `fall` is 0
 * at the optimum. */
static move choose(const rgs_program *program, rgs_simplex *s)
{
    move best = {0};
    double steepest = 0;
    for (int64_t q = program->gain ? 0 : 1; q < s->size; q++) {
        const double dual = s->dual[q];
        const double fall =
            program->gain ? -dual * copysign(1, s->residual[s->tight[q]]) : fabs(dual) - 1;
        if (fall <= FLAT)
            continue;
        const double steepness = fall * fall / rgs_ddot(edge(s, q), edge(s, q), s->size);
        if (steepness > steepest) {
            steepest = steepness;
            best = (move){q, copysign(1, dual), fall};
        }
    }
    int64_t atom = 0;
    double fall = 0;
    for (int64_t k = 0; k < program->by_atom.rows; k++)
        if (fabs(s->slope[k]) - s->cost[k] > fall) {
            fall = fabs(s->slope[k]) - s->cost[k];
            atom = k;
        }
    if (fall <= FLAT || fall * fall <= steepest || s->size == program->by_atom.rows)
        return best;
    border(program, s, atom);
    const double *fresh = edge(s, s->size);
    if (fall * fall <= steepest * rgs_ddot(fresh, fresh, s->size + 1))
        return best;
    return (move){s->size, s->sign[s->size], fall};
}

/* Lists the bends ahead when x changes by `work`, and returns their number. */
static int64_t find_bends(const rgs_program *program, rgs_simplex *s)
{
    int64_t count = 0;
    for (int64_t p = 0; p < s->size; p++)
        if (s->sign[p] * s->work[p] < -LEAST_RATE)
            s->bends[count++] = (rgs_bend){-s->x[p] / s->work[p], ~p};
    const bool boxed = program->gain;
    rgs_bend wall = {INFINITY, 0}; /* nothing lies beyond the box's first */
    for (int64_t j = 0; j < program->by_row.rows; j++) {
        const double rate = s->rate[j], r = s->residual[j];
        if (!boxed) {
            s->bends[count] = (rgs_bend){-r / rate, j};
            count += s->side[j] * rate < -LEAST_RATE;
        } else if (fabs(r + wall.distance * rate) > 1 && s->side[j] * fabs(rate) > LEAST_RATE) {
            wall = (rgs_bend){fmax((copysign(1, rate) - r) / rate, 0), j};
        }
    }
    s->bends[count] = wall;
    return count + (wall.distance < INFINITY);
}

/* Restores a heap with the nearest bend first. */
static void sift(rgs_bend *heap, int64_t count, int64_t place)
{
    const rgs_bend moved = heap[place];
    for (int64_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && heap[child + 1].distance < heap[child].distance;
        if (moved.distance <= heap[child].distance)
            break;
        heap[place] = heap[child];
    }
    heap[place] = moved;
}

/* Passes bends until the objective stops falling, at `stop`. Returns false if it never does. */
static bool descend(const rgs_program *program, rgs_simplex *s, double fall, rgs_bend *stop)
{
    int64_t count = find_bends(program, s);
    for (int64_t place = count / 2; place-- > 0;)
        sift(s->bends, count, place);
    while (count > 0) {
        *stop = s->bends[0];
        const int64_t place = stop->place;
        if (place < 0)
            fall -= 2 * s->cost[s->used[~place]] * fabs(s->work[~place]);
        else
            fall = program->gain ? 0 : fall - 2 * fabs(s->rate[place]);
        if (fall <= FLAT / 2)
            return true;
        if (place < 0)
            s->sign[~place] = -s->sign[~place];
        else
            set_side(program, s, place, -s->side[place]);
        s->bends[0] = s->bends[--count];
        sift(s->bends, count, 0);
    }
    return false;
}

/* Gives edge q to the constraint of the bend at `place`, and makes the other edges keep to it. */
static void pivot(const rgs_program *program, rgs_simplex *s, int64_t q, int64_t place)
{
    const int64_t size = s->size, last = size - 1;
    for (int64_t p = 0; p < size; p++)
        s->work[p] = place < 0 ? p == ~place : rgs_row(&program->by_row, place)[s->used[p]];
    rgs_dscale(1 / rgs_ddot(edge(s, q), s->work, size), edge(s, q), size);
    for (int64_t other = 0; other < size; other++)
        if (other != q)
            rgs_daxpy(-rgs_ddot(edge(s, other), s->work, size), edge(s, q), edge(s, other), size);
    if (place >= 0) {
        s->tight[q] = (int32_t)place;
        set_side(program, s, place, 0);
        return;
    }
    /* An atom at 0 leaves, and its edge with it. */
    memmove(edge(s, q), edge(s, last), (size_t)size * sizeof *s->edges);
    s->tight[q] = s->tight[last];
    for (int64_t other = 0; other < last; other++)
        edge(s, other)[~place] = edge(s, other)[last];
    s->used[~place] = s->used[last];
    s->x[~place] = s->x[last];
    s->sign[~place] = s->sign[last];
    s->size = last;
}

static bool step(const rgs_program *program, rgs_simplex *s, move chosen)
{
    const int64_t rows = program->by_row.rows;
    if (chosen.q == s->size)
        s->size++;
    else
        set_side(program, s, s->tight[chosen.q], program->gain ? 1 : chosen.sense);
    for (int64_t p = 0; p < s->size; p++)
        s->work[p] = chosen.sense * edge(s, chosen.q)[p];
    memset(s->rate, 0, (size_t)rows * sizeof *s->rate);
    add_rows(&program->by_atom, s->used, s->work, s->size, s->rate);
    rgs_bend stop;
    if (!descend(program, s, chosen.fall, &stop))
        return false;
    rgs_daxpy(stop.distance, s->work, s->x, s->size);
    rgs_daxpy(stop.distance, s->rate, s->residual, rows);
    pivot(program, s, chosen.q, stop.place);
    return true;
}

static bool is_vertex(const rgs_program *program, const rgs_simplex *s)
{
    bool exact = true;
    for (int64_t p = 0; p < s->size; p++)
        exact &= fabs(s->slope[s->used[p]]) < DRIFT &&
                 fabs(fabs(s->residual[s->tight[p]]) - (program->gain != NULL)) < DRIFT;
    return exact;
}

bool RGS_KERNEL(rgs_simplex_solve)(const rgs_program *program, rgs_simplex *s, double *b)
{
    start(program, s);
    move chosen;
    for (;; s->steps++) {
        price(program, s);
        chosen = choose(program, s);
        if (chosen.fall == 0 || s->steps == program->steps)
            break;
        if (!step(program, s, chosen))
            return false;
    }
    for (int64_t p = 0; p < s->size; p++) {
        const double value = program->gain ? s->dual[p] : s->x[p];
        if (fabs(value) > 100 * JITTER) /* smaller ones only fit the jitter */
            b[program->gain ? s->tight[p] : s->used[p]] = value;
    }
    return chosen.fall == 0 && is_vertex(program, s);
}
