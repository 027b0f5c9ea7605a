package hotcore;

import java.util.Formattable;

/** The JDK's own uses of {@code String.format} that only join texts, and are too common to bring a formatter in. */
final class PlainFormatSubstitutions {
    private static final String MARK = "%s";

    private PlainFormatSubstitutions() {}

    @Substitute(value = "java.lang.String", within = {"java.lang.Integer", "java.lang.Long", "java.util.Optional",
        "java.util.OptionalDouble", "java.util.OptionalInt", "java.util.OptionalLong"})
    static String format(String pattern, Object[] only) {
        int at = pattern.indexOf(MARK);
        return only[0] instanceof Formattable ? formatInFull(pattern, only)
                : pattern.substring(0, at) + only[0] + pattern.substring(at + MARK.length());
    }

    private static String formatInFull(String pattern, Object[] arguments) {
        return String.format(pattern, arguments);
    }
}
