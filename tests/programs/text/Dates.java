import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Currency;
import java.util.Locale;
import java.util.TimeZone;

/** Dates, with the JDK's time zones and its names for days and currencies. */
public class Dates {
    public static void main(String[] args) throws ParseException {
        Instant instant = Instant.parse("2021-03-28T00:30:00Z");
        System.out.println(instant.atZone(ZoneId.of("Europe/Paris")).plus(Duration.ofHours(1)));
        System.out.println(LocalDate.of(2020, 2, 29).plusYears(1).getDayOfWeek());
        Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone("America/New_York"), Locale.FRANCE);
        calendar.setTimeInMillis(instant.toEpochMilli());
        System.out.printf(Locale.FRANCE, "%tA %<te %<tB %<tT %<tz %d%n", calendar, calendar.get(Calendar.WEEK_OF_YEAR));
        SimpleDateFormat format = new SimpleDateFormat("EEE d MMM yyyy G HH:mm zzzz", Locale.US);
        format.setTimeZone(calendar.getTimeZone());
        System.out.println(format.format(calendar.getTime()));
        format.applyPattern("d MMMM yyyy");
        System.out.println(format.parse("4 October 1582").getTime());
        System.out.println(Currency.getInstance(Locale.FRANCE).getDisplayName(Locale.US));
    }
}
