package hotcore;

import java.util.Locale;

/** The default locale, which is the root until the program sets another. */
final class LocaleSubstitutions {
    private static final String LOCALE = "java.util.Locale";

    private LocaleSubstitutions() {}

    @Substitute(LOCALE)
    static Locale initDefault() {
        return Locale.ROOT;
    }

    @Substitute(LOCALE)
    static Locale initDefault(Locale.Category category) {
        return Locale.ROOT;
    }
}
