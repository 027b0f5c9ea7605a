package hotcore;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Stack traces, and the error paths that would bring the formatter into every program. */
final class ExceptionSubstitutions {
    private static final String THROWABLE = "java.lang.Throwable";
    private static final String PRECONDITIONS = "jdk.internal.util.Preconditions";

    private ExceptionSubstitutions() {}

    @Substitute(THROWABLE) static native Throwable fillInStackTrace(Throwable self, int unused);

    @Alias(THROWABLE) private static native StackTraceElement[] getOurStackTrace(Throwable self);

    /** The JDK's method keeps its result, but the machine throws one {@code OutOfMemoryError} from many places. */
    @Substitute(value = THROWABLE, method = "getOurStackTrace", within = THROWABLE)
    static StackTraceElement[] trace(Throwable self) {
        return self == Prototypes.OUT_OF_MEMORY ? of(self, 0) : getOurStackTrace(self);
    }

    @Substitute("java.lang.StackTraceElement")
    static StackTraceElement[] of(Throwable exception, int unused) {
        String[] frames = Machine.frames(exception);
        StackTraceElement[] elements = new StackTraceElement[frames.length];
        for (int at = 0; at < frames.length; at++) {
            elements[at] = element(frames[at]);
        }
        return elements;
    }

    /** Reads {@code java.base/java.util.List.of(List.java:3)}, which may lack the module, the line or the file. */
    private static StackTraceElement element(String frame) {
        int open = frame.indexOf('(');
        int slash = frame.lastIndexOf('/', open);
        int dot = frame.lastIndexOf('.', open);
        String place = frame.substring(open + 1, frame.length() - 1);
        int colon = place.lastIndexOf(':');
        String file = colon >= 0 ? place.substring(0, colon) : place.equals("Unknown Source") ? null : place;
        return new StackTraceElement(null, slash < 0 ? null : frame.substring(0, slash), null,
                frame.substring(slash + 1, dot), frame.substring(dot + 1, open), file,
                colon < 0 ? -1 : Integer.parseInt(place.substring(colon + 1)));
    }

    /** The result takes a whole message, in place of the name of a check and its numbers. */
    @Substitute(PRECONDITIONS)
    static BiFunction<String, List<Integer>, ?> outOfBoundsExceptionFormatter(Function<String, ?> maker) {
        return (message, unused) -> maker.apply(message);
    }

    @Substitute(PRECONDITIONS)
    static RuntimeException outOfBoundsCheckIndex(BiFunction<String, ?, ?> maker, int index, int length) {
        return outOfBounds(maker, "Index " + index, length);
    }

    @Substitute(PRECONDITIONS)
    static RuntimeException outOfBoundsCheckFromToIndex(BiFunction<String, ?, ?> maker, int from, int to, int length) {
        return outOfBounds(maker, "Range [" + from + ", " + to + ")", length);
    }

    @Substitute(PRECONDITIONS)
    static RuntimeException outOfBoundsCheckFromIndexSize(BiFunction<String, ?, ?> maker, int from, int size,
            int length) {
        return outOfBounds(maker, "Range [" + from + ", " + from + " + " + size + ")", length);
    }

    private static RuntimeException outOfBounds(BiFunction<String, ?, ?> maker, String what, int length) {
        String message = what + " out of bounds for length " + length;
        return maker == null ? new IndexOutOfBoundsException(message) : (RuntimeException) maker.apply(message, null);
    }

    @Substitute(value = "java.lang.String", within = {"java.lang.Character", "java.lang.String"})
    static String format(String pattern, Object[] codePoint) {
        char[] digits = Integer.toHexString((int) codePoint[0]).toCharArray();
        for (int at = 0; at < digits.length; at++) {
            digits[at] -= digits[at] >= 'a' ? 'a' - 'A' : 0;
        }
        return pattern.replace("%X", new String(digits));
    }
}
