#include "base/descriptors.h"

#include <errno.h>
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

void descriptor_clear(Descriptor *descriptor)
{
    if (*descriptor > 0)
        close(*descriptor);
}
