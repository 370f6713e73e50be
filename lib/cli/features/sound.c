#include "sound.h"

#include <errno.h>
#include <pthread.h>
#include <sndfile.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <rogsure/signal.h>

#include "../fail.h"
#include "../formats.h"
#include "mpeg.h"
#include "truncation.h"

enum { LOG_SIZE = 16384, FIRST_BLOCK = 1 << 16 };

/* Opens the descriptor instead of the path, unless it is -1. */
static SNDFILE *open_sound(const char *path, int descriptor, SF_INFO *about)
{
    /* libsndfile keeps the reason for a failed open in a global. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    *about = (SF_INFO){0};
    pthread_mutex_lock(&lock);
    SNDFILE *opened = descriptor < 0 ? sf_open(path, SFM_READ, about)
                                     : sf_open_fd(descriptor, SFM_READ, about, SF_TRUE);
    const char *reason = opened ? NULL : format_text("%s", sf_strerror(NULL));
    pthread_mutex_unlock(&lock);
    if (!opened)
        fail("cannot read %s as sound: %s", path, reason);
    return opened;
}

static bool is_mpeg(const SF_INFO *about)
{
    const int codec = about->format & SF_FORMAT_SUBMASK;
    return codec >= SF_FORMAT_MPEG_LAYER_I && codec <= SF_FORMAT_MPEG_LAYER_III;
}

/* Reads up to `length` samples in all. Returns whether there were that many. */
static bool read_until(const char *path, SNDFILE *opened, int64_t length, sound *heard)
{
    if (length > ROGSURE_SIGNAL_MAX_LENGTH)
        fail("%s is cut short, or has more than %d samples", path, ROGSURE_SIGNAL_MAX_LENGTH);
    const size_t count = (size_t)length * (size_t)heard->channels;
    require_room(path, (double)count * sizeof(float));
    heard->samples = resize(heard->samples, count + 1, sizeof(float));
    heard->length += sf_readf_float(opened, heard->samples + heard->length * heard->channels,
                                    length - heard->length);
    return heard->length == length;
}

/* FLAC and MP3 need not state their length; cut short, they end within a frame, which the decoder
 * reports. In the other formats a length that is unknown is itself the sign. */
static sound decode(const char *path, SNDFILE *opened, const SF_INFO *about)
{
    sound heard = {.channels = about->channels, .rate = about->samplerate};
    if (about->frames != SF_COUNT_MAX) {
        if (!read_until(path, opened, about->frames, &heard))
            fail("%s is cut short or damaged: it states %" PRId64 " samples, but has fewer", path,
                 (int64_t)about->frames);
        return heard;
    }
    if (!is_mpeg(about) && (about->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC)
        fail("%s is cut short, or comes through a pipe: its end cannot be found", path);
    for (int64_t length = FIRST_BLOCK;
         read_until(path, opened, length, &heard) && !sf_error(opened);)
        length += length / 2;
    if (sf_error(opened))
        fail("%s is cut short or damaged: its sound breaks off within a frame", path);
    return heard;
}

typedef struct feed {
    file source;
    int descriptor;
} feed;

static void *send_frames(void *user)
{
    const feed *out = user;
    const int64_t size = (int64_t)out->source.size;
    int64_t at = mpeg_first_frame((const unsigned char *)out->source.bytes, size);
    for (ssize_t sent = 0; sent >= 0 && at < size; at += sent)
        sent = send(out->descriptor, out->source.bytes + at, (size_t)(size - at), MSG_NOSIGNAL);
    close(out->descriptor);
    return NULL;
}

/* If an MP3 file does not state its length, libsndfile estimates it and stops there. A stream it
 * reads to the end. */
static sound decode_as_stream(const char *path)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    feed out = {file_load(path), ends[1]};
    pthread_t sender;
    if (pthread_create(&sender, NULL, send_frames, &out) != 0)
        fail("cannot read %s: the system refuses a thread", path);
    SF_INFO about;
    SNDFILE *opened = open_sound(path, ends[0], &about);
    const sound heard = decode(path, opened, &about);
    sf_close(opened);
    pthread_join(sender, NULL);
    free(out.source.bytes);
    return heard;
}

sound sound_read(const char *path)
{
    SF_INFO about;
    SNDFILE *opened = open_sound(path, -1, &about);
    char log[LOG_SIZE];
    sf_command(opened, SFC_GET_LOG_INFO, log, sizeof log);
    if (truncation_is_logged(log))
        fail("%s is cut short: its header promises more sound than it holds", path);
    struct stat status;
    const bool is_mp3_file = is_mpeg(&about) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const sound heard = is_mp3_file ? decode_as_stream(path) : decode(path, opened, &about);
    sf_close(opened);
    if (heard.length < 1)
        fail("%s holds no sound", path);
    return heard;
}
