import java.math.BigDecimal;
import java.text.BreakIterator;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.text.ParseException;
import java.util.Locale;

/** Numbers, case and words in other locales. */
public class Locales {
    public static void main(String[] args) throws ParseException {
        for (String tag : new String[] {"und", "de-CH", "fr", "en-IN", "ar-EG", "sr-Latn-BA", "es-XX", "xx"}) {
            Locale locale = Locale.forLanguageTag(tag);
            System.out.println(String.format(locale, "%,d %,.2f %a ", -1234567, 1234.5, 0.75)
                    + NumberFormat.getPercentInstance(locale).format(-0.256));
        }
        System.out.println("ıiİI".toUpperCase(new Locale("tr")) + "I\u0307I".toLowerCase(new Locale("tr"))
                + "I\u0323\u0301".toLowerCase(new Locale("lt")) + "ΑΣ'Α ΟΔΟ\u0301Σ".toLowerCase(Locale.ROOT));
        DecimalFormat format = new DecimalFormat("#,##0.00;(#)", DecimalFormatSymbols.getInstance(Locale.GERMANY));
        System.out.println(format.format(-1234.565) + format.format(new BigDecimal("2.675")));
        System.out.println(format.parse("(1.000,5)") + " " + format.equals(format.clone()));
        BreakIterator sentences = BreakIterator.getSentenceInstance(Locale.ROOT);
        sentences.setText("It is 3.5 m. Is it? Yes.");
        Show.values(sentences.next(), sentences.next(), sentences.next());
    }
}
