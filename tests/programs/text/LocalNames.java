import java.text.Collator;
import java.text.DateFormat;
import java.text.MessageFormat;
import java.text.NumberFormat;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

/** What comes from the bundles of the locales that a program names. */
public class LocalNames {
    public static void main(String[] args) {
        for (Locale locale : new Locale[] {Locale.UK, Locale.forLanguageTag("de-u-nu-arab"), new Locale("th", "TH")}) {
            DateFormat dates = DateFormat.getDateTimeInstance(DateFormat.FULL, DateFormat.FULL, locale);
            dates.setTimeZone(TimeZone.getTimeZone("Asia/Kathmandu"));
            System.out.println(dates.format(new Date(1_600_000_000_000L)));
            System.out.println(NumberFormat.getCurrencyInstance(locale).format(-1234.5));
            System.out.println(new MessageFormat("{0,number,integer} {1}", locale)
                    .format(new Object[] {1234, Locale.UK.getDisplayName(locale)}));
        }
        System.out.println(Collator.getInstance(Locale.ROOT).compare("äb", "Az"));
    }
}
