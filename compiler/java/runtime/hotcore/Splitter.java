package hotcore;

import java.util.Arrays;

/** {@code String.split} on plain text, where the JDK's code would bring in regular expressions. */
final class Splitter {
    private Splitter() {}

    static String[] split(String text, String separator, int limit) {
        int count = 1;
        for (int at = text.indexOf(separator); at >= 0 && count != limit; count++) {
            at = text.indexOf(separator, at + separator.length());
        }
        String[] parts = new String[count];
        for (int part = 0, start = 0; part < count; part++) {
            int end = part + 1 < count ? text.indexOf(separator, start) : text.length();
            parts[part] = text.substring(start, end);
            start = end + separator.length();
        }
        while (limit == 0 && parts.length > 1 && count > 0 && parts[count - 1].isEmpty()) {
            count--;
        }
        return Arrays.copyOf(parts, count);
    }
}
