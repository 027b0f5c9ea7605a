package hotcore;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the compiler of regular expressions out of an image whose patterns the build has compiled. */
final class RegexSubstitutions {
    private static final String PATTERN = "java.util.regex.Pattern";

    /** Where the build has a pattern compiled. */
    static final class Compiled {
        static Pattern last;

        private Compiled() {}
    }

    private RegexSubstitutions() {}

    @Alias(value = "java.util.regex.Matcher", member = "<init>")
    private static native void construct(Matcher self, Pattern pattern, CharSequence input);

    /** The JDK's would compile a pattern that came out of a serialised stream. */
    @Substitute(PATTERN)
    static Matcher matcher(Pattern self, CharSequence input) {
        Matcher matcher = (Matcher) Machine.newInstance(Matcher.class);
        construct(matcher, self, input);
        return matcher;
    }

    /** An optional part, which splitting at a constant character does not need. */
    @Substitute(value = PATTERN, within = "java.lang.String")
    static Pattern compile(String regex) {
        return Pattern.compile(regex);
    }

    // The build calls these in place of String's methods, where the expression is a constant.

    static String[] split(String self, Pattern pattern) {
        return pattern.split(self);
    }

    static String[] split(String self, Pattern pattern, int limit) {
        return pattern.split(self, limit);
    }

    static boolean matches(String self, Pattern pattern) {
        return pattern.matcher(self).matches();
    }

    static String replaceAll(String self, Pattern pattern, String replacement) {
        return pattern.matcher(self).replaceAll(replacement);
    }

    static String replaceFirst(String self, Pattern pattern, String replacement) {
        return pattern.matcher(self).replaceFirst(replacement);
    }
}
