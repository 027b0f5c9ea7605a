package hotcore;

import java.text.DecimalFormat;
import java.text.NumberFormat;
import java.text.spi.DecimalFormatSymbolsProvider;
import java.text.spi.NumberFormatProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
        static final LocaleTable TABLE = table();
    }

    private NumberData() {}

    static String[] of(Locale locale) {
        return locale.equals(Locale.ROOT) ? Usual.ROOT : locale.equals(Locale.US) ? Usual.US
                : locale.equals(Locale.ENGLISH) ? Usual.ENGLISH : ofAny(locale);
    }

    private static String[] ofAny(Locale locale) {
        String digits = locale.getUnicodeLocaleType("nu");
        if (digits == null) {
            return All.TABLE.get(CalendarDataUtility.findRegionOverride(locale));
        } else if (!locale.equals(new Locale("th", "TH", "TH"))) {
            throw new UnsatisfiedLinkError("this image has no numbering system " + digits + ", for " + locale);
        }
        return All.TABLE.get(locale);
    }

    @OnHost
    private static LocaleTable table() {
        return new LocaleTable(NumberData::ask);
    }

    @OnHost
    private static String[] row(String tag) {
        return ask(Locale.forLanguageTag(tag));
    }

    private static String[] ask(Locale locale) {
        Object symbols = LocaleProviderAdapter.getAdapter(DecimalFormatSymbolsProvider.class, locale)
                .getLocaleResources(locale).getDecimalFormatSymbolsData()[0];
        List<String> row = new ArrayList<>(List.of((String[]) symbols).subList(0, SYMBOLS));
        DecimalFormat format = (DecimalFormat) NumberFormat.getNumberInstance(locale);
        row.add(String.valueOf((char) (format.isGroupingUsed() ? format.getGroupingSize() : 0)));
        row.addAll(List.of(LocaleProviderAdapter.getAdapter(NumberFormatProvider.class, locale)
                .getLocaleResources(locale).getNumberPatterns()));
        return row.toArray(new String[0]);
    }
}
