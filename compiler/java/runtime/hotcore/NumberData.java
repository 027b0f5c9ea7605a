package hotcore;

import java.text.DecimalFormat;
import java.text.NumberFormat;
import java.text.spi.DecimalFormatSymbolsProvider;
import java.text.spi.NumberFormatProvider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import sun.util.locale.provider.CalendarDataUtility;
import sun.util.locale.provider.LocaleProviderAdapter;

/** How each of the JDK's locales writes numbers: a row of its symbols, its size of group, and its patterns. */
final class NumberData {
    static final int SYMBOLS = 11;
    static final int GROUP_SIZE = SYMBOLS;
    static final int PATTERNS = GROUP_SIZE + 1;

    private static final class Usual {
        static final String[] ROOT = row("");
        static final String[] ENGLISH = row("en");
        static final String[] US = row("en-US");
    }

    private static final class All {
        static final LocaleTable<String[]> TABLE = table();
    }

    private NumberData() {}

    static String[] of(Locale locale) {
        return locale.equals(Locale.ROOT) ? Usual.ROOT : locale.equals(Locale.US) ? Usual.US
                : locale.equals(Locale.ENGLISH) ? Usual.ENGLISH : ofAny(locale);
    }

    /** A locale's extension can name another region, which counts unless it also names a numbering system. */
    static Locale withRegion(Locale locale) {
        return locale.getUnicodeLocaleType("nu") == null ? CalendarDataUtility.findRegionOverride(locale) : locale;
    }

    private static String[] ofAny(Locale locale) {
        Locale meant = locale.hasExtensions() ? withRegion(locale) : locale;
        String[] row = All.TABLE.get(meant);
        return meant.getUnicodeLocaleType("nu") == null || meant.equals(new Locale("th", "TH", "TH")) ? row
                : withDigits(row, meant);
    }

    /** For a locale that chooses its numbering system. This needs the locale's bundles. */
    private static String[] withDigits(String[] row, Locale locale) {
        String[] changed = row.clone();
        System.arraycopy(symbols(locale), 0, changed, 0, SYMBOLS);
        return changed;
    }

    private static String[] symbols(Locale locale) {
        return (String[]) LocaleProviderAdapter.getAdapter(DecimalFormatSymbolsProvider.class, locale)
                .getLocaleResources(locale).getDecimalFormatSymbolsData()[0];
    }

    @OnHost
    private static LocaleTable<String[]> table() {
        Map<List<String>, String[]> distinct = new HashMap<>();
        return new LocaleTable<>(locale -> distinct.computeIfAbsent(List.of(ask(locale)),
                row -> row.toArray(new String[0])));
    }

    @OnHost
    private static String[] row(String tag) {
        return ask(Locale.forLanguageTag(tag));
    }

    private static String[] ask(Locale locale) {
        List<String> row = new ArrayList<>(List.of(symbols(locale)).subList(0, SYMBOLS));
        DecimalFormat format = (DecimalFormat) NumberFormat.getNumberInstance(locale);
        row.add(String.valueOf((char) (format.isGroupingUsed() ? format.getGroupingSize() : 0)));
        row.addAll(List.of(LocaleProviderAdapter.getAdapter(NumberFormatProvider.class, locale)
                .getLocaleResources(locale).getNumberPatterns()));
        return row.toArray(new String[0]);
    }
}
