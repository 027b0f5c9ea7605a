package hotcore;

import java.lang.ref.Reference;

/** The machine's natives that the JDK does not declare. */
final class Machine {
    private Machine() {}

    /** An object whose fields are all zero. {@code type} must be a constant. */
    static native Object newInstance(Class<?> type);

    static native void print(boolean isError, String text);

    static native void print(boolean isError, long number);

    static native void print(boolean isError, char character);

    static native void write(boolean isError, int octet);

    static native void write(boolean isError, byte[] bytes, int start, int count);

    static native void flush(boolean isError);

    /** Waits for at least one byte of standard input. Returns how many it read, or -1 at the end. */
    static native int read(byte[] bytes, int start, int count);

    static native int available();

    static native void exit(int status);

    static native void sleep(long nanoseconds);

    static native long seed();

    /** Bits that nobody can guess. */
    static native long secret();

    /** One of the properties that the host or the firmware supplies, as {@code key=value}. Null past the last. */
    static native String property(int index);

    /** The lines of an exception's stack trace, such as {@code App.fib(App.java:3)}. */
    static native String[] frames(Throwable exception);

    /** A reference with a queue that the collector has cleared, or null. */
    static native Reference<?> takeCleared();
}
