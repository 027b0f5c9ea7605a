package hotcore;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.Locale;
import sun.util.locale.provider.LocaleProviderAdapter;

/** Gives {@link NumberData} to the JDK's formats, which would look for providers and their bundles. */
final class NumberSubstitutions {
    private static final String SYMBOLS = "java.text.DecimalFormatSymbols";
    private static final String SPECIFIER = "java.util.Formatter$FormatSpecifier";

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
    }

    @Substitute(value = "java.text.NumberFormat", within = SPECIFIER)
    static NumberFormat getNumberInstance(Locale locale) {
        Grouping grouping = (Grouping) Machine.newInstance(Grouping.class);
        grouping.size = NumberData.of(locale)[NumberData.GROUP_SIZE].charAt(0);
        return grouping;
    }

    /** {@code Formatter} asks only where a provider's format is no {@code DecimalFormat}, which is never. */
    @Substitute(value = "sun.util.locale.provider.LocaleProviderAdapter", within = SPECIFIER)
    static LocaleProviderAdapter getAdapter(Class<?> provider, Locale locale) {
        return null;
    }

    @Substitute(value = "sun.util.locale.provider.LocaleProviderAdapter", within = SPECIFIER)
    static LocaleProviderAdapter getResourceBundleBased() {
        return null;
    }
}
