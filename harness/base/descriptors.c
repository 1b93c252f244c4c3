#include "base/descriptors.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool descriptors_send(int socket, const char *text, const int *descriptors, size_t count)
{
    size_t size = count * sizeof(int);
    g_autofree struct cmsghdr *rights = g_malloc0(CMSG_SPACE(size));
    *rights = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), descriptors, size);
    struct msghdr message = {.msg_iov = &(struct iovec){(char *)text, strlen(text)},
                             .msg_iovlen = 1,
                             .msg_control = rights,
                             .msg_controllen = CMSG_SPACE(size)};
    return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)) > 0;
}

size_t descriptors_receive(int socket, char *text, size_t size, int *descriptors, size_t most)
{
    g_autofree struct cmsghdr *rights = g_malloc0(CMSG_SPACE(most * sizeof(int)));
    struct msghdr message = {.msg_iov = &(struct iovec){text, size - 1},
                             .msg_iovlen = 1,
                             .msg_control = rights,
                             .msg_controllen = CMSG_LEN(most * sizeof(int))};
    ssize_t length = TEMP_FAILURE_RETRY(recvmsg(socket, &message, 0));
    if (length <= 0 || !CMSG_FIRSTHDR(&message))
        return 0;
    text[length] = '\0';
    memcpy(descriptors, CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));
    return (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int);
}
