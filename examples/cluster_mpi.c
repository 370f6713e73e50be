/* Clusters samples that are shared out among MPI ranks. See docs/distributed.md.
 *
 *     mpicc cluster_mpi.c -o cluster_mpi $(pkg-config --cflags --libs rogsure)
 *     mpirun -n 4 ./cluster_mpi labels.txt audio.npy magnetic.npy clusters=7 */
#include <limits.h>

#include <mpi.h>
#include <rogsure/rogsure.h>

#include "npy_rows.h"
#include "sensors.h"

enum { ROOT = 0, MOST_VIEWS = 64, DEFAULT_ATOMS = 4000 };

typedef struct job {
    int rank, ranks, views;
    int64_t samples, atoms;
    npy_file file[MOST_VIEWS];
    rogsure_config *config;
} job;

/* Some rows of every view. */
typedef struct rows {
    char *values[MOST_VIEWS];
    rogsure_data *data;
} rows;

/* mpirun ends all ranks when one fails. MPI_Abort can crash it if several call that at once. */
static void require(bool holds, const char *subject, const char *problem)
{
    if (!holds) {
        (void)fprintf(stderr, "cluster_mpi: %s %s\n", subject, problem);
        exit(EXIT_FAILURE);
    }
}

static void check(rogsure_status status)
{
    require(status == ROGSURE_OK, "failed:", rogsure_last_error());
}

static void *allocate(int64_t count, size_t size)
{
    void *memory = calloc((size_t)count + 1, size);
    require(memory != NULL, "memory", "has run out");
    return memory;
}

static int message_length(int64_t count)
{
    require(count <= INT_MAX, "a message", "is too long for MPI: use more ranks or fewer atoms");
    return (int)count;
}

static void add_file(job *j, const char *path)
{
    require(j->views < MOST_VIEWS, path, "is one view too many");
    npy_file *file = &j->file[j->views++];
    const char *problem = npy_open(path, file);
    require(!problem, path, problem);
    j->samples = j->file[0].rows;
    require(file->rows == j->samples, path, "has another number of rows than the first view");
}

static void read_arguments(job *j, int argc, char **argv)
{
    check(rogsure_config_create(&j->config));
    check(rogsure_config_set_int(j->config, "threads", 1));
    for (int a = 2; a < argc; a++) {
        char *value = strchr(argv[a], '=');
        if (!value) {
            add_file(j, argv[a]);
            continue;
        }
        *value++ = '\0';
        if (strcmp(argv[a], "atoms") == 0) {
            j->atoms = strtoll(value, &value, 10);
            require(j->atoms > 1 && !*value, "atoms", "must be a whole number above 1");
        } else {
            check(rogsure_config_set(j->config, argv[a], value));
        }
    }
    require(j->views > 0, "usage:", "LABELS VIEW.npy... [atoms=N] [OPTION=VALUE...]");
    const size_t length = strlen(argv[1]);
    require(length < 4 || strcmp(argv[1] + length - 4, ".npy") != 0, argv[1],
            "would be overwritten: name the text file for the labels first");
    require(j->samples >= j->ranks, "there are", "more ranks than samples");
    j->atoms = j->atoms < j->samples ? j->atoms : j->samples;
}

/* Reads `runs` runs of `length` rows each, which begin at `starts`. */
static rows read_rows(const job *j, const int64_t *starts, int64_t runs, int64_t length)
{
    rows read = {0};
    check(rogsure_data_create(runs * length, &read.data));
    for (int t = 0; t < j->views; t++) {
        const npy_file *file = &j->file[t];
        void *values = read.values[t] = allocate(runs * length, (size_t)file->row_size);
        for (int64_t r = 0; r < runs; r++)
            require(npy_read(file, starts[r], length, read.values[t] + r * length * file->row_size),
                    file->path, "ends too early");
        const int64_t m = file->columns;
        check(file->is_double ? rogsure_data_add_view_f64(read.data, values, m, m, 1)
                              : rogsure_data_add_view_f32(read.data, values, m, m, 1));
    }
    return read;
}

static void free_rows(rows *read)
{
    rogsure_data_free(read->data);
    for (int t = 0; t < MOST_VIEWS; t++)
        free(read->values[t]);
}

/* One random row from each of so many equal stretches: fair to sorted and to periodic files. */
static rogsure_dictionary *draw_dictionary(const job *j)
{
    int64_t *drawn = allocate(j->atoms, sizeof *drawn);
    uint64_t seed = 1;
    for (int64_t a = 0; a < j->atoms; a++) {
        const int64_t first = a * j->samples / j->atoms, end = (a + 1) * j->samples / j->atoms;
        drawn[a] = first + (int64_t)((uniform(&seed) + 1) / 2 * (double)(end - first));
    }
    rows atoms = read_rows(j, drawn, j->atoms, 1);
    rogsure_dictionary *dictionary;
    check(rogsure_dictionary_create(atoms.data, j->config, &dictionary, NULL));
    free_rows(&atoms);
    free(drawn);
    return dictionary;
}

static rogsure_dictionary *share_dictionary(const job *j)
{
    rogsure_dictionary *dictionary = j->rank == ROOT ? draw_dictionary(j) : NULL;
    int64_t size = 0;
    if (dictionary)
        check(rogsure_dictionary_save_memory(dictionary, NULL, 0, &size));
    MPI_Bcast(&size, 1, MPI_INT64_T, ROOT, MPI_COMM_WORLD);
    void *bytes = allocate(size, 1);
    if (dictionary)
        check(rogsure_dictionary_save_memory(dictionary, bytes, size, &size));
    MPI_Bcast(bytes, message_length(size), MPI_BYTE, ROOT, MPI_COMM_WORLD);
    if (!dictionary)
        check(rogsure_dictionary_load_memory(bytes, size, &dictionary));
    free(bytes);
    return dictionary;
}

static void explain_own_rows(const job *j, const rogsure_dictionary *dictionary, rogsure_sparse **w)
{
    const int64_t first = j->samples * j->rank / j->ranks;
    const int64_t end = j->samples * (j->rank + 1) / j->ranks;
    rows own = read_rows(j, &first, 1, end - first);
    check(rogsure_dictionary_coefficients(dictionary, own.data, j->config, w, j->views, NULL));
    free_rows(&own);
}

static void send_part(const rogsure_sparse *part)
{
    int64_t shape[3]; /* rows, columns, entries */
    const int64_t *offsets;
    const int32_t *indices;
    const double *values;
    check(rogsure_sparse_shape(part, &shape[0], &shape[1], &shape[2]));
    check(rogsure_sparse_arrays(part, &offsets, &indices, &values));
    MPI_Send(shape, 3, MPI_INT64_T, ROOT, 0, MPI_COMM_WORLD);
    MPI_Send(offsets, message_length(shape[0] + 1), MPI_INT64_T, ROOT, 0, MPI_COMM_WORLD);
    MPI_Send(indices, message_length(shape[2]), MPI_INT32_T, ROOT, 0, MPI_COMM_WORLD);
    MPI_Send(values, message_length(shape[2]), MPI_DOUBLE, ROOT, 0, MPI_COMM_WORLD);
}

static void *receive(int rank, int64_t count, MPI_Datatype type, size_t size)
{
    void *items = allocate(count, size);
    MPI_Recv(items, message_length(count), type, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return items;
}

static rogsure_sparse *receive_part(int rank)
{
    int64_t *shape = receive(rank, 3, MPI_INT64_T, sizeof *shape);
    int64_t *offsets = receive(rank, shape[0] + 1, MPI_INT64_T, sizeof *offsets);
    int32_t *indices = receive(rank, shape[2], MPI_INT32_T, sizeof *indices);
    double *values = receive(rank, shape[2], MPI_DOUBLE, sizeof *values);
    rogsure_sparse *part;
    check(rogsure_sparse_create(shape[0], shape[1], offsets, indices, values, &part));
    free(values);
    free(indices);
    free(offsets);
    free(shape);
    return part;
}

/* Replaces the root's own part of one view with the whole. */
static void join_parts(const job *j, rogsure_sparse **w)
{
    rogsure_sparse **parts = (rogsure_sparse **)allocate(j->ranks, sizeof(rogsure_sparse *));
    for (int rank = 0; rank < j->ranks; rank++)
        parts[rank] = rank == ROOT ? *w : receive_part(rank);
    check(rogsure_sparse_stack((const rogsure_sparse *const *)parts, j->ranks, w));
    for (int rank = 0; rank < j->ranks; rank++)
        rogsure_sparse_free(parts[rank]);
    free((void *)parts);
}

static void write_labels(const job *j, const rogsure_dictionary *dictionary, rogsure_sparse **w,
                         const char *path)
{
    int32_t *labels = allocate(j->samples, sizeof *labels);
    check(rogsure_dictionary_cluster(dictionary, (const rogsure_sparse *const *)w, j->views,
                                     j->config, labels, j->samples, NULL));
    FILE *stream = fopen(path, "w");
    for (int64_t i = 0; stream && i < j->samples; i++)
        (void)fprintf(stream, "%d\n", (int)labels[i]);
    const bool written = stream && !ferror(stream);
    require(stream && fclose(stream) == 0 && written, path, "cannot be written");
    free(labels);
}

int main(int argc, char **argv)
{
    int threading; /* the library's threads never call MPI */
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    job j = {.atoms = DEFAULT_ATOMS};
    MPI_Comm_rank(MPI_COMM_WORLD, &j.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &j.ranks);
    read_arguments(&j, argc, argv);

    rogsure_dictionary *dictionary = share_dictionary(&j);
    rogsure_sparse *w[MOST_VIEWS];
    explain_own_rows(&j, dictionary, w);
    for (int t = 0; t < j.views; t++)
        if (j.rank == ROOT)
            join_parts(&j, &w[t]);
        else
            send_part(w[t]);
    if (j.rank == ROOT)
        write_labels(&j, dictionary, w, argv[1]);

    for (int t = 0; t < j.views; t++) {
        rogsure_sparse_free(w[t]);
        (void)fclose(j.file[t].stream);
    }
    rogsure_dictionary_free(dictionary);
    rogsure_config_free(j.config);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
