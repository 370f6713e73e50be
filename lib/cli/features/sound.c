#include "sound.h"

#include <mpg123.h>
#include <pthread.h>
#include <sndfile.h>
#include <stdlib.h>
#include <sys/stat.h>

#include <rogsure/signal.h>

#include "../fail.h"
#include "truncation.h"

enum { LOG_SIZE = 16384, FIRST_BLOCK = 1 << 16 };

/* libsndfile's codes for MPEG layers I to III, which it has named since 1.1. */
enum { FIRST_MPEG_CODEC = 0x80, LAST_MPEG_CODEC = 0x82 };

/* Makes room for `more` samples, and returns where they go. */
static float *extend(const char *path, sound *heard, int64_t more)
{
    if (more > ROGSURE_SIGNAL_MAX_LENGTH - heard->length)
        fail("%s is cut short, or has more than %d samples", path, ROGSURE_SIGNAL_MAX_LENGTH);
    const size_t count = (size_t)(heard->length + more) * (size_t)heard->channels;
    require_room(path, (double)count * sizeof(float));
    heard->samples = resize(heard->samples, count + 1, sizeof(float));
    return heard->samples + heard->length * heard->channels;
}

/* How many samples to ask for next, if the length is unknown. */
static int64_t next_block(const sound *heard)
{
    return FIRST_BLOCK + heard->length / 2;
}

/* A file that states no length shows that it was cut short by ending within a frame, at which the
 * decoder fails. If it states one, that decides, since a tag at the end can fail the decoder too.
 */
static void require_whole(const char *path, const sound *heard, int64_t stated, bool has_failed)
{
    if (heard->length < stated)
        fail("%s is cut short or damaged: only %" PRId64 " of %" PRId64 " samples can be read",
             path, heard->length, stated);
    if (stated <= 0 && has_failed)
        fail("%s is cut short or damaged: its sound breaks off within a frame", path);
}

/* libsndfile would stop at a length that it estimates from the size of the file. */
static sound decode_mpeg(const char *path)
{
    sound heard = {0};
    long rate;
    int encoding, status;
    mpg123_handle *decoder = mpg123_new(NULL, &status);
    const long flags = MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_NO_PEEK_END;
    if (!decoder || mpg123_param(decoder, MPG123_ADD_FLAGS, flags, 0) != MPG123_OK ||
        mpg123_open(decoder, path) != MPG123_OK ||
        mpg123_getformat(decoder, &rate, &heard.channels, &encoding) != MPG123_OK ||
        encoding != MPG123_ENC_FLOAT_32)
        fail("cannot read %s as sound: %s", path, mpg123_strerror(decoder));
    heard.rate = (int)rate;
    const int64_t stated = mpg123_length(decoder);
    const size_t sample_size = (size_t)heard.channels * sizeof(float);
    do {
        const int64_t block = next_block(&heard);
        size_t bytes = 0;
        status =
            mpg123_read(decoder, extend(path, &heard, block), (size_t)block * sample_size, &bytes);
        heard.length += (int64_t)(bytes / sample_size);
    } while (status == MPG123_OK);
    if (status == MPG123_NEW_FORMAT)
        fail("%s changes its sample rate or its channels on the way", path);
    require_whole(path, &heard, stated, status != MPG123_DONE);
    mpg123_delete(decoder);
    return heard;
}

static sound decode(const char *path, SNDFILE *opened, const SF_INFO *about)
{
    sound heard = {.channels = about->channels, .rate = about->samplerate};
    const bool is_stated = about->frames != SF_COUNT_MAX;
    if (!is_stated && (about->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC)
        fail("%s is cut short, or comes through a pipe: its end cannot be found", path);
    int64_t got;
    do {
        const int64_t block = is_stated ? about->frames : next_block(&heard);
        got = sf_readf_float(opened, extend(path, &heard, block), block);
        heard.length += got;
    } while (!is_stated && got > 0 && !sf_error(opened));
    require_whole(path, &heard, is_stated ? about->frames : 0, sf_error(opened));
    return heard;
}

/* libsndfile keeps the reason for a failed open in a global. */
static SNDFILE *open_sound(const char *path, SF_INFO *about)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    SNDFILE *opened = sf_open(path, SFM_READ, about);
    const char *reason = opened ? NULL : format_text("%s", sf_strerror(NULL));
    pthread_mutex_unlock(&lock);
    if (!opened)
        fail("cannot read %s as sound: %s", path, reason);
    return opened;
}

sound sound_read(const char *path)
{
    SF_INFO about = {0};
    SNDFILE *opened = open_sound(path, &about);
    char log[LOG_SIZE];
    sf_command(opened, SFC_GET_LOG_INFO, log, sizeof log);
    if (truncation_is_logged(log))
        fail("%s is cut short: its header promises more sound than it holds", path);
    const int codec = about.format & SF_FORMAT_SUBMASK;
    struct stat status;
    const bool is_mpeg_file = codec >= FIRST_MPEG_CODEC && codec <= LAST_MPEG_CODEC &&
                              stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const sound heard = is_mpeg_file ? decode_mpeg(path) : decode(path, opened, &about);
    sf_close(opened);
    if (heard.length < 1)
        fail("%s holds no sound", path);
    return heard;
}
