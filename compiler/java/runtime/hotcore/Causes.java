package hotcore;

import java.io.PrintStream;

/** {@code printStackTrace}, without the frames. */
final class Causes {
    private Causes() {}

    static void print(Throwable first, PrintStream out) {
        out.println(first);
        int printed = 1;
        for (Throwable cause = first.getCause(); cause != null; cause = cause.getCause()) {
            out.print("Caused by: ");
            if (isAmong(cause, first, printed++)) {
                out.println("[CIRCULAR REFERENCE: ".concat(String.valueOf(cause)).concat("]"));
                return;
            }
            out.println(cause);
        }
    }

    private static boolean isAmong(Throwable wanted, Throwable first, int count) {
        return count > 0 && (first == wanted || isAmong(wanted, first.getCause(), count - 1));
    }
}
