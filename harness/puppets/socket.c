#include "puppets/socket.h"

#include "base/each.h"
#include "base/lines.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define LONGEST_LINE ((size_t)64 << 20)
#define MOST_READY 256

typedef struct {
    PuppetSocket *socket;
    unsigned call;
    int fd;
    GString *pending;
    GString *unsent; /* under the lock */
} Connection;

struct PuppetSocket {
    int fd, watched;
    PuppetListener *listener;
    void *data;
    unsigned calls;
    pthread_t thread;
    pthread_mutex_t lock; /* only the socket's thread changes `connections` */
    GPtrArray *connections;
};

static void connection_free(void *data)
{
    Connection *connection = data;
    close(connection->fd);
    g_string_free(connection->pending, true);
    g_string_free(connection->unsent, true);
    g_free(connection);
}

static void accept_call(PuppetSocket *socket)
{
    int fd = accept4(socket->fd, NULL, NULL, SOCK_CLOEXEC);
    if (fd < 0)
        return;
    Connection *connection = g_new(Connection, 1);
    *connection = (Connection){socket, ++socket->calls, fd, g_string_new(NULL), g_string_new(NULL)};
    pthread_mutex_lock(&socket->lock);
    g_ptr_array_add(socket->connections, connection);
    pthread_mutex_unlock(&socket->lock);
    epoll_ctl(socket->watched, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN, {.ptr = connection}});
}

static void on_line(const char *line, size_t length, void *data)
{
    Connection *connection = data;
    connection->socket->listener(connection->call, line, length, connection->socket->data);
}

/* Under the lock, so it must not block: what a puppet does not take yet waits until its socket is writable. A
 * puppet that has hung up takes nothing more, and its end is read next. */
static void send_unsent(Connection *connection)
{
    GString *unsent = connection->unsent;
    ssize_t sent = send(connection->fd, unsent->str, unsent->len, MSG_NOSIGNAL | MSG_DONTWAIT);
    g_string_erase(unsent, 0, sent >= 0 ? sent : errno == EAGAIN ? 0 : -1);
    epoll_ctl(connection->socket->watched, EPOLL_CTL_MOD, connection->fd,
              &(struct epoll_event){EPOLLIN | (unsent->len ? EPOLLOUT : 0), {.ptr = connection}});
}

static void attend_to_call(PuppetSocket *socket, Connection *connection, unsigned events)
{
    if (events & EPOLLOUT) {
        pthread_mutex_lock(&socket->lock);
        send_unsent(connection);
        pthread_mutex_unlock(&socket->lock);
    }
    if (events == EPOLLOUT ||
        lines_read(connection->fd, connection->pending, LONGEST_LINE, on_line, connection))
        return;
    on_line(NULL, 0, connection);
    /* To close it is not enough: a fork of this process may hold a copy for a moment. */
    epoll_ctl(socket->watched, EPOLL_CTL_DEL, connection->fd, NULL);
    pthread_mutex_lock(&socket->lock);
    g_ptr_array_remove(socket->connections, connection);
    pthread_mutex_unlock(&socket->lock);
}

/* So that calls are recorded in the order made. The listening socket, which has no Connection, comes last. */
static int oldest_first(const void *a, const void *b)
{
    const Connection *first = ((const struct epoll_event *)a)->data.ptr,
                     *second = ((const struct epoll_event *)b)->data.ptr;
    return !first ? 1 : !second ? -1 : (first->call > second->call) - (first->call < second->call);
}

static void *serve(void *data)
{
    PuppetSocket *socket = data;
    pthread_setname_np(pthread_self(), "puppets");
    epoll_ctl(socket->watched, EPOLL_CTL_ADD, socket->fd, &(struct epoll_event){.events = EPOLLIN});
    for (;;) {
        struct epoll_event ready[MOST_READY];
        int count = epoll_wait(socket->watched, ready, MOST_READY, -1);
        qsort(ready, (size_t)MAX(count, 0), sizeof *ready, oldest_first);
        for (int i = 0; i < count; i++) {
            if (ready[i].data.ptr)
                attend_to_call(socket, ready[i].data.ptr, ready[i].events);
            else if (ready[i].events & EPOLLHUP)
                return NULL;
            else
                accept_call(socket);
        }
    }
}

PuppetSocket *puppet_socket_new(const char *path, PuppetListener *listener, void *data, GError **error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_strlcpy(address.sun_path, path, sizeof address.sun_path);
    PuppetSocket *self = g_new(PuppetSocket, 1);
    *self = (PuppetSocket){.fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0),
                           .watched = epoll_create1(EPOLL_CLOEXEC),
                           .listener = listener,
                           .data = data,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .connections = g_ptr_array_new_with_free_func(connection_free)};
    if (self->watched >= 0 && bind(self->fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(self->fd, 256) == 0 && (errno = pthread_create(&self->thread, NULL, serve, self)) == 0)
        return self;
    fail_trouble(error, "cannot listen for puppets on %s: %s", path, g_strerror(errno));
    close(self->fd);
    close(self->watched);
    g_ptr_array_unref(self->connections);
    g_free(self);
    return NULL;
}

void puppet_socket_free(PuppetSocket *socket)
{
    shutdown(socket->fd, SHUT_RDWR);
    pthread_join(socket->thread, NULL);
    close(socket->fd);
    close(socket->watched);
    g_ptr_array_unref(socket->connections);
    g_free(socket);
}

void puppet_socket_send(PuppetSocket *socket, unsigned call, const char *line)
{
    pthread_mutex_lock(&socket->lock);
    EACH_OF (Connection, connection, socket->connections) {
        if (connection->call == call) {
            g_string_append_c(g_string_append(connection->unsent, line), '\n');
            send_unsent(connection);
        }
    }
    pthread_mutex_unlock(&socket->lock);
}
