/* The few names of glibc's that JDK 8 uses and musl lacks. With these it runs on musl's loader. */
#include <math.h>
#include <string.h>
#include <unistd.h>

int __getpagesize(void) { return sysconf(_SC_PAGESIZE); }
int __isnan(double value) { return isnan(value); }
int __isnanf(float value) { return isnan(value); }
char *__strdup(const char *text) { return strdup(text); }
char *__strtok_r(char *text, const char *marks, char **rest) { return strtok_r(text, marks, rest); }
