/*
 * A program that embeds a JVM and runs Server in it: embed LIBRARY [QUIRK]...
 *
 *   leave   the first thread ends once it has started the one that runs Java
 *   memfd   the library is loaded from a copy in a memfd
 *   delete  the library's file is deleted once the JVM runs
 *   view    the library's file is also mapped as plain data, as by a profiler
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <jni.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

static char **words;

static int has(const char *quirk)
{
    for (char **word = words + 2; *word; word++)
        if (!strcmp(*word, quirk)) return 1;
    return 0;
}

static void require(int holds, const char *what)
{
    if (holds) return;
    fprintf(stderr, "embed: %s\n", what);
    exit(2);
}

static void *load(const char *path)
{
    char own[32];
    int file = open(path, O_RDONLY);
    if (has("memfd")) {
        int copy = memfd_create("engine", 0);
        while (sendfile(copy, file, NULL, 1 << 30) > 0) {}
        snprintf(own, sizeof own, "/proc/self/fd/%d", copy);
        path = own;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    require(library != NULL, library ? "" : dlerror());
    /* A JVM finds its home by the name that the loader has for it. */
    if (has("memfd")) ((struct link_map *)library)->l_name = words[1];
    if (has("view"))
        require(mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0) != MAP_FAILED, "mmap");
    return library;
}

static void *run(void *unused)
{
    jint (*create)(JavaVM **, void **, void *) = dlsym(load(words[1]), "JNI_CreateJavaVM");
    JavaVMOption options[] = {
        {.optionString = "-Djava.class.path=."},
        {.optionString = "-Xms64m"},
        {.optionString = "-Xmx64m"},
        {.optionString = "-XX:+UseSerialGC"},
        {.optionString = "-XX:-UsePerfData"},
        {.optionString = "-XX:-PrintWarnings"},
        {.optionString = "-XX:ReservedCodeCacheSize=8m"},
        {.optionString = "-XX:CompressedClassSpaceSize=16m"},
    };
    JavaVMInitArgs arguments = {JNI_VERSION_1_8, sizeof options / sizeof *options, options, 0};
    JavaVM *vm;
    JNIEnv *env;
    require(create(&vm, (void **)&env, &arguments) == JNI_OK, "no JVM");
    if (has("delete")) require(unlink(words[1]) == 0, "unlink");
    jclass server = (*env)->FindClass(env, "Server");
    require(server != NULL, "no Server");
    jmethodID start = (*env)->GetStaticMethodID(env, server, "main", "([Ljava/lang/String;)V");
    (*env)->CallStaticVoidMethod(env, server, start, NULL);
    (*env)->ExceptionDescribe(env);
    _exit(0);
    return unused;
}

int main(int count, char **arguments)
{
    pthread_t thread;
    pthread_attr_t attributes;
    require(count > 1, "no library");
    words = arguments;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 2 << 20);
    require(pthread_create(&thread, &attributes, run, NULL) == 0, "no thread");
    if (has("leave")) pthread_exit(NULL);
    return pthread_join(thread, NULL);
}
