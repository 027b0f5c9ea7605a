import java.util.Currency;
import java.util.Locale;

/** Names no locale, and takes one from outside. */
public class AnyLocale {
    public static void main(String[] args) {
        Locale locale = Locale.forLanguageTag(args[0]);
        System.out.println(String.format(locale, "%,.1f", 1234.5));
        System.out.println(Currency.getInstance("EUR").getDisplayName(locale));
    }
}
