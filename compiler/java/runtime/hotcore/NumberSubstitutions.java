package hotcore;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.Currency;
import java.util.Locale;
import sun.util.locale.provider.LocaleProviderAdapter;

/** Gives {@link NumberData} to the JDK's formats, which would look for providers and their bundles. */
final class NumberSubstitutions {
    private static final String SYMBOLS = "java.text.DecimalFormatSymbols";
    private static final String SPECIFIER = "java.util.Formatter$FormatSpecifier";
    private static final String SCANNER = "java.util.Scanner";
    /** The styles of {@code NumberFormat}. All but the last are indexes of patterns. */
    private static final int NUMBER = 0;
    private static final int CURRENCY = 1;
    private static final int INTEGER = 4;
    private static final int MOST_DIGITS = 20;

    /** Whether any symbols have been asked for their currency. */
    private static boolean hasCurrencies;

    /** All that {@code Formatter} asks of a number format. No constructor runs, so none of its code is needed. */
    private static final class Grouping extends DecimalFormat {
        private static final long serialVersionUID = 1L;

        int size;

        @Override
        public int getGroupingSize() {
            return size;
        }

        @Override
        public boolean isGroupingUsed() {
            return size != 0;
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return size;
        }
    }

    private NumberSubstitutions() {}

    @Alias(SYMBOLS) private static native void locale(DecimalFormatSymbols self, Locale locale);
    @Alias(SYMBOLS) private static native void exponential(DecimalFormatSymbols self, char symbol);
    @Alias(SYMBOLS) private static native void exponentialSeparator(DecimalFormatSymbols self, String symbol);
    @Alias(SYMBOLS) private static native void decimalSeparator(DecimalFormatSymbols self, char symbol);
    @Alias(SYMBOLS) private static native void monetarySeparator(DecimalFormatSymbols self, char symbol);
    @Alias(SYMBOLS) private static native void groupingSeparator(DecimalFormatSymbols self, char symbol);
    @Alias(SYMBOLS) private static native void patternSeparator(DecimalFormatSymbols self, char symbol);
    @Alias(SYMBOLS) private static native void percent(DecimalFormatSymbols self, char symbol);
    @Alias(SYMBOLS) private static native void zeroDigit(DecimalFormatSymbols self, char symbol);
    @Alias(SYMBOLS) private static native void digit(DecimalFormatSymbols self, char symbol);
    @Alias(SYMBOLS) private static native void minusSign(DecimalFormatSymbols self, char symbol);
    @Alias(SYMBOLS) private static native void perMill(DecimalFormatSymbols self, char symbol);
    @Alias(SYMBOLS) private static native void infinity(DecimalFormatSymbols self, String symbol);
    @Alias(value = SYMBOLS, member = "NaN") private static native void nan(DecimalFormatSymbols self, String symbol);
    @Alias(SYMBOLS) private static native void intlCurrencySymbol(DecimalFormatSymbols self, String symbol);
    @Alias(SYMBOLS) private static native void currencySymbol(DecimalFormatSymbols self, String symbol);
    @Alias(SYMBOLS) private static native void currency(DecimalFormatSymbols self, Currency currency);
    @Alias(SYMBOLS) private static native boolean currencyInitialized(DecimalFormatSymbols self);
    @Alias(SYMBOLS) private static native void currencyInitialized(DecimalFormatSymbols self, boolean isDone);
    @Alias(value = "java.text.DecimalFormat", member = "<init>")
    private static native void construct(DecimalFormat self, String pattern, DecimalFormatSymbols symbols);
    @Alias("sun.util.locale.provider.NumberFormatProviderImpl")
    private static native void adjustForCurrencyDefaultFractionDigits(DecimalFormat format,
            DecimalFormatSymbols symbols);

    @Substitute(SYMBOLS)
    static DecimalFormatSymbols getInstance(Locale locale) {
        return new DecimalFormatSymbols(locale);
    }

    @Substitute(SYMBOLS)
    static void initialize(DecimalFormatSymbols self, Locale locale) {
        String[] row = NumberData.of(locale);
        locale(self, locale);
        decimalSeparator(self, row[0].charAt(0));
        monetarySeparator(self, row[0].charAt(0));
        groupingSeparator(self, row[1].charAt(0));
        patternSeparator(self, row[2].charAt(0));
        percent(self, row[3].charAt(0));
        zeroDigit(self, row[4].charAt(0));
        digit(self, row[5].charAt(0));
        minusSign(self, row[6].charAt(0));
        exponential(self, row[7].charAt(0));
        exponentialSeparator(self, row[7]);
        perMill(self, row[8].charAt(0));
        infinity(self, row[9]);
        nan(self, row[10]);
        intlCurrencySymbol(self, "");
    }

    @Substitute(SYMBOLS)
    static void initializeCurrency(DecimalFormatSymbols self, Locale locale) {
        if (currencyInitialized(self)) {
            return;
        }
        Currency local;
        try {
            local = locale.getCountry().isEmpty() ? null : Currency.getInstance(locale);
        } catch (IllegalArgumentException unknownCountry) {
            local = null;
        }
        Currency currency = local == null ? Currency.getInstance("XXX") : local;
        currencySymbol(self, local == null ? "\u00a4" : local.getSymbol(locale));
        intlCurrencySymbol(self, currency.getCurrencyCode());
        currency(self, currency);
        currencyInitialized(self, true);
        hasCurrencies = true;
    }

    /** For {@code equals}. Until currencies are used, they follow from the locales, which it compares too. */
    @Substitute(value = SYMBOLS, within = SYMBOLS)
    static String getCurrencySymbol(DecimalFormatSymbols self) {
        return hasCurrencies ? self.getCurrencySymbol() : "";
    }

    @Substitute("java.text.NumberFormat")
    static NumberFormat getInstance(Locale locale, int style) {
        Locale meant = locale.hasExtensions() ? NumberData.withRegion(locale) : locale;
        DecimalFormatSymbols symbols = new DecimalFormatSymbols(meant);
        DecimalFormat format = new DecimalFormat(pattern(meant, style == INTEGER ? NUMBER : style), symbols);
        if (style == INTEGER) {
            format.setMaximumFractionDigits(0);
            format.setDecimalSeparatorAlwaysShown(false);
            format.setParseIntegerOnly(true);
        } else if (style == CURRENCY) {
            adjustForCurrencyDefaultFractionDigits(format, symbols);
        }
        return format;
    }

    @Substitute(value = "java.text.DecimalFormat", method = "<init>")
    static void constructDefault(DecimalFormat self) {
        Locale locale = Locale.getDefault(Locale.Category.FORMAT);
        construct(self, pattern(locale, NUMBER), new DecimalFormatSymbols(locale));
    }

    private static String pattern(Locale locale, int style) {
        return NumberData.of(locale)[NumberData.PATTERNS + style];
    }

    @Substitute(value = "java.text.NumberFormat", within = SPECIFIER)
    static NumberFormat getNumberInstance(Locale locale) {
        Grouping grouping = (Grouping) Machine.newInstance(Grouping.class);
        grouping.size = NumberData.of(locale)[NumberData.GROUP_SIZE].charAt(0);
        return grouping;
    }

    @Substitute("jdk.internal.math.FormattedFloatingDecimal")
    static char[] getBuffer() {
        return new char[MOST_DIGITS];
    }

    /** Nothing prints one, and the JDK's would bring {@code BigInteger} into every image that prints a double. */
    @Substitute(value = "jdk.internal.math.FDBigInteger", method = "toString")
    static String describe(Object self) {
        return self.getClass().getName();
    }

    /** These ask only where a provider's format is no {@code DecimalFormat}, which is never. */
    @Substitute(value = "sun.util.locale.provider.LocaleProviderAdapter", within = {SPECIFIER, SCANNER})
    static LocaleProviderAdapter getAdapter(Class<?> provider, Locale locale) {
        return null;
    }

    @Substitute(value = "sun.util.locale.provider.LocaleProviderAdapter", within = {SPECIFIER, SCANNER})
    static LocaleProviderAdapter getResourceBundleBased() {
        return null;
    }
}
