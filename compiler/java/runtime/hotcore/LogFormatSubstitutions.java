package hotcore;

import java.text.MessageFormat;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.logging.LogRecord;

/**
 * Keeps the JDK's formatters of dates and messages, which take megabytes, out of an image that logs in the usual way
 * alone. Many libraries log on some error path.
 */
final class LogFormatSubstitutions {
    private static final String SIMPLE = "java.util.logging.SimpleFormatter";
    private static final String RECORD = "java.util.logging.LogRecord";
    private static final String SURROGATE = "jdk.internal.logger.SurrogateLogger";
    private static final String KEY = SIMPLE + ".format";

    /** Set once a record has parameters, so that only code that gives it some leads to {@code MessageFormat}. */
    private static BiFunction<String, Object[], String> messages;

    private LogFormatSubstitutions() {}

    @Alias(RECORD) private static native void parameters(LogRecord self, Object[] parameters);
    @Alias(value = SURROGATE, member = "getSimpleFormat")
    private static native String original(Function<String, String> settings);

    @Substitute(RECORD)
    static void setParameters(LogRecord self, Object[] parameters) {
        messages = MessageFormat::format;
        parameters(self, parameters);
    }

    @Substitute(value = "java.text.MessageFormat", method = "format", within = "java.util.logging.Formatter")
    static String formatMessage(String pattern, Object[] parameters) {
        if (messages == null) {
            throw new UnsatisfiedLinkError("a record's parameters must come from setParameters");
        }
        return messages.apply(pattern, parameters);
    }

    /** Null stands for the usual format. */
    @Substitute(value = SURROGATE, within = SIMPLE)
    static String getSimpleFormat(Function<String, String> settings) {
        return System.getProperty(KEY, settings.apply(KEY)) == null ? null : chosenFormat(settings);
    }

    /** Unlike the JDK's other properties, this is one that programs set. */
    @Substitute(value = "sun.security.action.GetPropertyAction",
            within = "jdk.internal.logger.SimpleConsoleLogger$Formatting")
    static String privilegedGetProperty(String key) {
        return System.getProperty(key);
    }

    /** The values are the time, the source, the logger, the level, the message and the stack trace. */
    @Substitute(value = "java.lang.String", method = "format", within = SIMPLE)
    static String formatRecord(String format, Object[] values) {
        Locale locale = Locale.getDefault(Locale.Category.FORMAT);
        if (format != null || !locale.equals(Locale.ROOT) && !locale.equals(Locale.US)) {
            return formatInFull(format, values);
        }
        ZonedDateTime time = (ZonedDateTime) values[0];
        int month = time.getMonthValue();
        return "JanFebMarAprMayJunJulAugSepOctNovDec".substring(3 * month - 3, 3 * month) + " "
                + twoDigits(time.getDayOfMonth()) + ", " + time.getYear() + " " + ((time.getHour() + 11) % 12 + 1) + ":"
                + twoDigits(time.getMinute()) + ":" + twoDigits(time.getSecond())
                + (time.getHour() < 12 ? " AM " : " PM ") + values[1] + "\n" + values[3] + ": " + values[4] + values[5]
                + "\n";
    }

    /** An optional part, like the next. */
    static String chosenFormat(Function<String, String> settings) {
        return original(settings);
    }

    static String formatInFull(String format, Object[] values) {
        return String.format(format != null ? format : original(null), values);
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }
}
