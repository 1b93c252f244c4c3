#include "base/intern.h"

#include <glib.h>
#include <pthread.h>

const char *intern(const char *text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const char *interned = g_intern_string(text);
    pthread_mutex_unlock(&lock);
    return interned;
}
