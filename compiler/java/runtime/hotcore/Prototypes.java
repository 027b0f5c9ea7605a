package hotcore;

import java.util.List;

/** The exceptions that the machine raises. */
final class Prototypes {
    static final Throwable OUT_OF_MEMORY = outOfMemory();
    /** In the order of the image format. */
    static final Throwable[] ALL = {new NullPointerException(), new ArrayIndexOutOfBoundsException(),
        new ClassCastException(), new ArrayStoreException(), new ArithmeticException(),
        new NegativeArraySizeException(), new CloneNotSupportedException(), OUT_OF_MEMORY, new StackOverflowError()};

    private Prototypes() {}

    @Alias("java.lang.Throwable")
    private static native void suppressedExceptions(Throwable self, List<Throwable> list);

    /** The machine throws this one object each time, so like the JVM's own it collects nothing. */
    private static Throwable outOfMemory() {
        Throwable error = new OutOfMemoryError("Java heap space").initCause(null);
        suppressedExceptions(error, null);
        return error;
    }
}
