package hotcore;

import java.text.BreakIterator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import sun.util.locale.provider.LocaleProviderAdapter.Type;
import sun.util.resources.LocaleData;
import sun.util.resources.ParallelListResourceBundle;

/**
 * The JDK's bundles of locale data, for the {@link NamedLocales}. Each kind gets into an image only if code asks
 * for it, and the build adds them last.
 */
final class BundleSubstitutions {
    private static final String DATA = "sun.util.resources.LocaleData";

    private static final class Calendars {
        static final Tables TABLES = tables("CalendarData");
    }

    private static final class Collations {
        static final Tables TABLES = tables("CollationData");
    }

    private static final class Currencies {
        static final Tables TABLES = tables("CurrencyNames");
    }

    private static final class Formats {
        static final Tables TABLES = tables("FormatData");
    }

    private static final class Locales {
        static final Tables TABLES = tables("LocaleNames");
    }

    private static final class Zones {
        static final Tables TABLES = tables("TimeZoneNames");
    }

    private static final class Breaks {
        static final BreakIterator[] USUAL = breakIterators("");
        static final BreakIterator[] THAI = breakIterators("th");
    }

    /** The JDK has older data of its own beside CLDR's, and falls back on that. */
    private static final class Tables {
        LocaleTable<LocaleBundle> cldr;
        LocaleTable<LocaleBundle> older;

        LocaleBundle find(LocaleData data, Locale locale) {
            return present((type(data) == Type.CLDR ? cldr : older).get(locale), locale);
        }
    }

    private BundleSubstitutions() {}

    @Alias(DATA) private static native Type type(LocaleData self);

    @Substitute(DATA)
    static LocaleBundle getCalendarData(LocaleData self, Locale locale) {
        return Calendars.TABLES.find(self, locale);
    }

    @Substitute(DATA)
    static LocaleBundle getCollationData(LocaleData self, Locale locale) {
        return Collations.TABLES.find(self, locale);
    }

    @Substitute(DATA)
    static LocaleBundle getCurrencyNames(LocaleData self, Locale locale) {
        return Currencies.TABLES.find(self, locale);
    }

    @Substitute(value = DATA, method = {"getDateFormatData", "getNumberFormatData"})
    static LocaleBundle getFormatData(LocaleData self, Locale locale) {
        return Formats.TABLES.find(self, locale);
    }

    @Substitute(DATA)
    static LocaleBundle getLocaleNames(LocaleData self, Locale locale) {
        return Locales.TABLES.find(self, locale);
    }

    @Substitute(DATA)
    static LocaleBundle getTimeZoneNames(LocaleData self, Locale locale) {
        return Zones.TABLES.find(self, locale);
    }

    @Substitute(DATA)
    static void setSupplementary(LocaleData self, ParallelListResourceBundle bundle) {
        // The copies have what java.time needs already.
    }

    /** Only Thai has rules of its own. */
    @Substitute("java.text.BreakIterator")
    static BreakIterator getBreakInstance(Locale locale, int kind) {
        BreakIterator[] all = locale.getLanguage().equals("th") ? present(Breaks.THAI, locale) : Breaks.USUAL;
        return (BreakIterator) all[kind].clone();
    }

    private static <T> T present(T data, Locale locale) {
        if (data == null) {
            throw new UnsatisfiedLinkError("the image has no data for the locale " + locale
                    + ", since the program has no constant for it, such as Locale.FRANCE or \"fr-FR\"");
        }
        return data;
    }

    /** In the order of {@code BreakIterator}'s own indexes. */
    @OnHost
    private static BreakIterator[] breakIterators(String language) {
        Locale locale = new Locale(language);
        return !new NamedLocales().contains(locale) ? null : new BreakIterator[] {
            BreakIterator.getCharacterInstance(locale), BreakIterator.getWordInstance(locale),
            BreakIterator.getLineInstance(locale), BreakIterator.getSentenceInstance(locale)};
    }

    @OnHost
    private static Tables tables(String kind) {
        NamedLocales named = new NamedLocales();
        Tables tables = new Tables();
        tables.older = table(Type.JRE, kind, named);
        tables.cldr = kind.equals("CollationData") ? null : table(Type.CLDR, kind, named);
        return tables;
    }

    private static LocaleTable<LocaleBundle> table(Type type, String kind, NamedLocales named) {
        boolean isText = kind.equals("FormatData") || kind.equals("CollationData");
        String name = (isText ? type.getTextResourcesPackage() : type.getUtilResourcesPackage()) + "." + kind;
        Map<Class<?>, LocaleBundle> copies = new HashMap<>();
        return new LocaleTable<>(locale -> {
            ResourceBundle bundle = named.contains(locale) ? LocaleData.getBundle(name, locale) : null;
            if (bundle instanceof ParallelListResourceBundle) {
                new LocaleData(type).setSupplementary((ParallelListResourceBundle) bundle);
            }
            return copy(bundle, copies);
        });
    }

    /** Each bundle has a class of its own. */
    private static LocaleBundle copy(ResourceBundle bundle, Map<Class<?>, LocaleBundle> copies) {
        if (bundle != null && !copies.containsKey(bundle.getClass())) {
            LocaleBundle parent = copy((ResourceBundle) JdkData.field(bundle, "parent"), copies);
            copies.put(bundle.getClass(), new LocaleBundle(bundle, parent));
        }
        return bundle == null ? null : copies.get(bundle.getClass());
    }
}
