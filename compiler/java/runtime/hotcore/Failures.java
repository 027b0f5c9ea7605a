package hotcore;

/** The errors of instructions that cannot work in an image. Each message is a constant, which the build reports. */
final class Failures {
    /** The results of instructions for which a program is refused. The build can deduce nothing from these. */
    static int unknownInt;
    static long unknownLong;
    static float unknownFloat;
    static double unknownDouble;
    static Object unknownObject;

    private Failures() {}

    static void raise(Error error) {
        throw error;
    }

    static Error outside(String message) {
        return new UnsatisfiedLinkError(message);
    }

    /** For an optional part. The build has good reason to think that it never runs, so does not report it. */
    static Error leftOut(String message) {
        return new UnsatisfiedLinkError(message);
    }

    static Error missingClass(String message) {
        return new NoClassDefFoundError(message);
    }

    static Error unlinked(String message) {
        return new LinkageError(message);
    }

    static Error abstractMethod(String message) {
        return new AbstractMethodError(message);
    }
}
