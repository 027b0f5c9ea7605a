package hotcore;

import java.util.DuplicateFormatFlagsException;
import java.util.FormatFlagsConversionMismatchException;
import java.util.IllegalFormatFlagsException;
import java.util.IllegalFormatPrecisionException;
import java.util.IllegalFormatWidthException;
import java.util.MissingFormatWidthException;
import java.util.UnknownFormatConversionException;

/** One {@code %…} of a format string, checked as {@code java.util.Formatter} specifies. */
final class Specifier {
    final int start;
    /** Where the rest of the pattern starts. */
    int end;
    /** The 2 of {@code %2$s}, or 0. */
    final int index;
    /** 0 if there is none. */
    final int width;
    /** -1 if there is none. */
    final int precision;
    /** In lower case. */
    final char conversion;
    final boolean isUpper;
    /** The pattern's next specifier, or null. */
    Specifier next;

    private final String pattern;
    private String flags = "";

    private Specifier(String pattern, int start) {
        this.pattern = pattern;
        this.start = start;
        end = start + 1;
        int number = readNumber();
        index = number > 0 && accept("$") ? number : 0;
        end = index > 0 ? end : start + 1;
        while (accept("-#+ 0,(<")) {
            if (has(pattern.charAt(end - 1))) {
                throw new DuplicateFormatFlagsException(pattern.substring(end - 1, end));
            }
            flags = flags.concat(pattern.substring(end - 1, end));
        }
        width = Math.max(readNumber(), 0);
        boolean hasPoint = accept(".");
        precision = hasPoint ? readNumber() : -1;
        end -= hasPoint && precision < 0 ? 1 : 0;
        if (!accept("bBcCdeEfgGhHnosSxX%")) {
            throw new UnknownFormatConversionException(end < pattern.length() ? pattern.substring(end, end + 1) : "%");
        }
        conversion = (char) (pattern.charAt(end - 1) | ' ');
        isUpper = conversion != pattern.charAt(end - 1);
        check();
    }

    /** The first of a pattern's specifiers, or null. */
    static Specifier parse(String pattern) {
        Specifier first = find(pattern, 0);
        for (Specifier last = first; last != null; last = last.next) {
            last.next = find(pattern, last.end);
        }
        return first;
    }

    private static Specifier find(String pattern, int from) {
        int start = pattern.indexOf('%', from);
        return start < 0 ? null : new Specifier(pattern, start);
    }

    String text() {
        return pattern.substring(start, end);
    }

    boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    boolean isOneOf(String conversions) {
        return conversions.indexOf(conversion) >= 0;
    }

    void forbid(String unfit) {
        for (int at = 0; at < unfit.length(); at++) {
            if (has(unfit.charAt(at))) {
                throw new FormatFlagsConversionMismatchException(unfit.substring(at, at + 1), conversion);
            }
        }
    }

    private void check() {
        boolean isNumeric = isOneOf("doxefg");
        if (precision >= 0 && isOneOf("cdoxn%")) {
            throw new IllegalFormatPrecisionException(precision);
        } else if (conversion == 'n' && width > 0) {
            throw new IllegalFormatWidthException(width);
        } else if (isOneOf("n%") ? flags.length() > (conversion == '%' && has('-') ? 1 : 0)
                : isNumeric && (has('+') && has(' ') || has('-') && has('0'))) {
            throw new IllegalFormatFlagsException(flags);
        } else if (width == 0 && (has('-') || isNumeric && has('0'))) {
            throw new MissingFormatWidthException(text());
        }
        forbid(isOneOf("bchs") ? "#+ 0,(" : isOneOf("dg") ? "#" : isOneOf("oxe") ? "," : "");
    }

    /** -1 if there is no digit. */
    private int readNumber() {
        int number = -1;
        while (accept("0123456789")) {
            number = Math.max(number, 0) * 10 + pattern.charAt(end - 1) - '0';
        }
        return number;
    }

    private boolean accept(String choices) {
        boolean matches = end < pattern.length() && choices.indexOf(pattern.charAt(end)) >= 0;
        end += matches ? 1 : 0;
        return matches;
    }
}
