/* Preloaded into the binary, this fails fsync with the errno in FILES_FAIL or FOLDERS_FAIL, once SPARED calls have passed. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static int number(const char *name) {
    const char *text = getenv(name);
    return text ? atoi(text) : 0;
}

int fsync(int file) {
    static int calls;
    struct stat status;
    if (fstat(file, &status) != 0) {
        return -1;
    }
    errno = number(S_ISDIR(status.st_mode) ? "FOLDERS_FAIL" : "FILES_FAIL");
    return errno != 0 && calls++ >= number("SPARED") ? -1 : 0;
}
