package hotcore;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import jdk.internal.misc.JavaLangAccess;

/** {@code System} and {@code Runtime}: what a JVM gets from its process. */
final class SystemSubstitutions {
    private static final String SYSTEM = "java.lang.System";
    private static final String RUNTIME = "java.lang.Runtime";

    /** A class of its own, like the others here, so that only a program that uses it has it. */
    private static final class Output {
        @Substitute(SYSTEM) static PrintStream out = Console.of(false);
        @Substitute(SYSTEM) static PrintStream err = Console.of(true);
        @Substitute(SYSTEM) static final String lineSeparator = "\n";
    }

    private static final class Input {
        @Substitute(SYSTEM) static InputStream in = new BufferedInputStream(new StandardInput());
    }

    private static final class Secrets {
        static final Object LANG = Machine.newInstance(JdkClasses.named("java.lang.System$2"));
    }

    private SystemSubstitutions() {}

    @Substitute(SYSTEM) static native void gc();
    @Substitute(SYSTEM) static native long nanoTime();
    @Substitute(SYSTEM) static native long currentTimeMillis();
    @Substitute(RUNTIME) static native long freeMemory(Runtime self);
    @Substitute(RUNTIME) static native long totalMemory(Runtime self);
    @Substitute(RUNTIME) static native long maxMemory(Runtime self);

    @Substitute(value = SYSTEM, method = "<clinit>")
    static void initialise() {
        // It would set the streams to null.
    }

    @Substitute(SYSTEM)
    static void setOut(PrintStream out) {
        Output.out = out;
    }

    @Substitute(SYSTEM)
    static void setErr(PrintStream err) {
        Output.err = err;
    }

    @Substitute(SYSTEM)
    static void setIn(InputStream in) {
        Input.in = in;
    }

    @Substitute(SYSTEM)
    static java.io.Console console() {
        return null;
    }

    @Substitute(SYSTEM)
    static void exit(int status) {
        Machine.exit(status);
    }

    @Substitute(value = RUNTIME, method = {"exit", "halt"})
    static void exit(Runtime self, int status) {
        Machine.exit(status);
    }

    @Substitute(RUNTIME)
    static void gc(Runtime self) {
        System.gc();
    }

    @Substitute(RUNTIME)
    static void runFinalization(Runtime self) {
        // Finalisers never run.
    }

    @Substitute(RUNTIME)
    static int availableProcessors(Runtime self) {
        return 1;
    }

    @Substitute(SYSTEM)
    static String getenv(String name) {
        return getenv().get(name);
    }

    @Substitute(SYSTEM)
    static Map<String, String> getenv() {
        return Map.of();
    }

    @Substitute("jdk.internal.misc.SharedSecrets")
    static JavaLangAccess getJavaLangAccess() {
        return (JavaLangAccess) Secrets.LANG;
    }

    @Substitute("jdk.internal.misc.VM")
    static int initLevel() {
        return 4;
    }

    @Substitute("jdk.internal.misc.VM")
    static boolean isBooted() {
        return true;
    }

    @Substitute(value = "jdk.internal.misc.VM", method = "initialize")
    static void initialiseVm() {
        // There is no JVM.
    }

    @Substitute("jdk.internal.misc.VM")
    static void initializeFromArchive(Class<?> type) {
        // There is no archive.
    }

    /** How far the clock is from a time in seconds, or -1 if that does not fit. */
    @Substitute("jdk.internal.misc.VM")
    static long getNanoTimeAdjustment(long seconds) {
        long now = System.currentTimeMillis();
        return Math.abs(now / 1000 - seconds) >= 1L << 32 ? -1 : (now - 1000 * seconds) * 1_000_000;
    }
}
