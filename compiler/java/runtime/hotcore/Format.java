package hotcore;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.IllegalFormatCodePointException;
import java.util.IllegalFormatConversionException;
import java.util.Locale;
import java.util.MissingFormatArgumentException;

/** {@code String.format} in the root locale, less dates and hexadecimal floats. */
final class Format {
    private static final int DEFAULT_PRECISION = 6;
    /** With more zeros than this after the point, {@code %g} is scientific. */
    private static final int GENERAL_ZEROS = 3;

    private final Specifier specifier;

    private Format(Specifier specifier) {
        this.specifier = specifier;
    }

    /** Whether a locale writes numbers as the root locale does. */
    static boolean serves(Locale locale) {
        return locale == Locale.ROOT || locale == Locale.ENGLISH || locale == Locale.US || locale == Locale.UK;
    }

    static String apply(String pattern, Object[] arguments) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        int next = 0;
        int index = -1;
        for (Specifier it = Specifier.parse(pattern); it != null; copied = it.end, it = it.next) {
            Format format = new Format(it);
            out.append(pattern.substring(copied, it.start));
            if (it.isOneOf("n%")) {
                out.append(format.pad(it.conversion == 'n' ? "\n" : "%"));
                continue;
            }
            index = it.has('<') ? index : it.index > 0 ? it.index - 1 : next++;
            if (index < 0 || arguments != null && index >= arguments.length) {
                throw new MissingFormatArgumentException(it.text());
            }
            String text = format.convert(arguments == null ? null : arguments[index]);
            out.append(format.pad(it.isUpper ? text.toUpperCase(Locale.ROOT) : text));
        }
        return out.append(pattern.substring(copied)).toString();
    }

    private boolean has(char flag) {
        return specifier.has(flag);
    }

    private String convert(Object value) {
        char conversion = specifier.conversion;
        if (specifier.isOneOf("bhs") || value == null) {
            String text = conversion == 'b' ? String.valueOf(value instanceof Boolean ? (Boolean) value : value != null)
                    : conversion == 'h' && value != null ? Integer.toHexString(value.hashCode())
                    : String.valueOf(value);
            int precision = specifier.precision;
            return precision >= 0 && precision < text.length() ? text.substring(0, precision) : text;
        }
        int bits = value instanceof Byte ? Byte.SIZE : value instanceof Short ? Short.SIZE
                : value instanceof Integer ? Integer.SIZE : value instanceof Long ? Long.SIZE : 0;
        if (conversion == 'c' && value instanceof Character) {
            return value.toString();
        } else if (conversion == 'c' && bits > 0 && bits < Long.SIZE) {
            int point = ((Number) value).intValue();
            if (!Character.isValidCodePoint(point)) {
                throw new IllegalFormatCodePointException(point);
            }
            return new String(Character.toChars(point));
        } else if (conversion == 'd' && bits > 0) {
            return integer(Long.toString(((Number) value).longValue()));
        } else if (specifier.isOneOf("ox") && bits > 0) {
            specifier.forbid("( +");
            long number = ((Number) value).longValue() & -1L >>> Long.SIZE - bits;
            return integer(conversion == 'x' ? Long.toHexString(number) : Long.toOctalString(number));
        } else if (specifier.isOneOf("dox") && value instanceof BigInteger) {
            return integer(((BigInteger) value).toString(conversion == 'd' ? 10 : conversion == 'x' ? 16 : 8));
        } else if (specifier.isOneOf("efg") && (value instanceof Double || value instanceof Float)) {
            return real(Double.toString(((Number) value).doubleValue()), false);
        } else if (specifier.isOneOf("efg") && value instanceof BigDecimal) {
            return real(value.toString(), conversion != 'f');
        }
        throw new IllegalFormatConversionException(conversion, value.getClass());
    }

    private String integer(String number) {
        boolean isNegative = number.charAt(0) == '-';
        String radix = !has('#') ? "" : specifier.conversion == 'x' ? "0x" : "0";
        return signed(isNegative, radix, group(number.substring(isNegative ? 1 : 0)), has('0'));
    }

    /** A {@code BigDecimal}'s zero keeps its scale as an exponent. */
    private String real(String number, boolean scalesZero) {
        boolean isNegative = number.charAt(0) == '-';
        String magnitude = number.substring(isNegative ? 1 : 0);
        if (magnitude.charAt(0) > '9') {
            return magnitude.equals("NaN") ? magnitude : signed(isNegative, "", magnitude, false);
        }
        Decimal decimal = new Decimal(magnitude);
        boolean isZero = decimal.digit(0) == '0';
        decimal.point = isZero && !scalesZero ? 1 : decimal.point;
        int places = specifier.precision < 0 ? DEFAULT_PRECISION : specifier.precision;
        boolean isScientific = specifier.conversion == 'e';
        if (specifier.conversion == 'g') {
            int digits = Math.max(places, 1);
            decimal.round(digits);
            isScientific = decimal.point < -GENERAL_ZEROS || decimal.point > digits || isZero && decimal.point != 1;
            places = digits - (isScientific ? 1 : decimal.point);
        }
        decimal.round(isScientific ? places + 1 : decimal.point + places);
        int point = isScientific ? 1 : decimal.point;
        StringBuilder text = new StringBuilder(point > 0 ? group(decimal.digits(0, point)) : "0");
        text.append(places > 0 || has('#') ? "." : "").append(decimal.digits(point, point + places));
        if (isScientific) {
            int exponent = Math.abs(decimal.point - 1);
            text.append(decimal.point < 1 ? "e-" : "e+").append(exponent < 10 ? "0" : "").append(exponent);
        }
        return signed(isNegative, "", text.toString(), has('0'));
    }

    private String group(String digits) {
        StringBuilder grouped = new StringBuilder(digits);
        for (int place = digits.length() - 3; has(',') && place > 0; place -= 3) {
            grouped.insert(place, ',');
        }
        return grouped.toString();
    }

    private String signed(boolean isNegative, String radix, String digits, boolean hasZeros) {
        String before = (isNegative ? has('(') ? "(" : "-" : has('+') ? "+" : has(' ') ? " " : "").concat(radix);
        String after = isNegative && has('(') ? digits.concat(")") : digits;
        int zeros = hasZeros ? Math.max(specifier.width - before.length() - after.length(), 0) : 0;
        return before.concat("0".repeat(zeros)).concat(after);
    }

    private String pad(String text) {
        String spaces = " ".repeat(Math.max(specifier.width - text.length(), 0));
        return has('-') ? text.concat(spaces) : spaces.concat(text);
    }

    /** The digits that {@code toString} gives a magnitude, which the JDK also rounds half up. */
    private static final class Decimal {
        /** How many digits stand before the point. */
        int point;
        private final StringBuilder digits;

        Decimal(String text) {
            int exponent = text.indexOf('E');
            digits = new StringBuilder(exponent < 0 ? text : text.substring(0, exponent));
            point = text.indexOf('.') < 0 ? digits.length() : text.indexOf('.');
            digits.delete(point, point + 1);
            point += exponent < 0 ? 0 : Integer.parseInt(text.substring(exponent + 1));
            for (; digits.length() > 1 && digits.charAt(0) == '0'; point--) {
                digits.deleteCharAt(0);
            }
        }

        void round(int count) {
            boolean carries = digit(count) >= '5';
            digits.setLength(Math.max(Math.min(count, digits.length()), 0));
            for (int place = count - 1; carries && place >= 0; place--) {
                carries = digit(place) == '9';
                digits.setCharAt(place, carries ? '0' : (char) (digit(place) + 1));
            }
            if (carries) {
                digits.insert(0, '1');
                point++;
            }
        }

        String digits(int from, int to) {
            StringBuilder range = new StringBuilder();
            for (int place = from; place < to; place++) {
                range.append(digit(place));
            }
            return range.toString();
        }

        private char digit(int place) {
            return place >= 0 && place < digits.length() ? digits.charAt(place) : '0';
        }
    }
}
