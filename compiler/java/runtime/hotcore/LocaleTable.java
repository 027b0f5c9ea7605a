package hotcore;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** A few strings for every locale. A locale has a row only where it differs from those that it falls back on. */
final class LocaleTable {
    /** In order. */
    private final String[] keys;
    private final String[][] rows;

    /** Only the build's JVM runs this. It asks for every mix of the scripts and countries that a language has. */
    LocaleTable(Function<Locale, String[]> source) {
        Map<String, Set<String>> scripts = new TreeMap<>();
        Map<String, Set<String>> countries = new TreeMap<>();
        for (Locale locale : Locale.getAvailableLocales()) {
            scripts.computeIfAbsent(locale.getLanguage(), key -> new TreeSet<>(Set.of(""))).add(locale.getScript());
            countries.computeIfAbsent(locale.getLanguage(), key -> new TreeSet<>(Set.of(""))).add(locale.getCountry());
        }
        Map<String, String[]> table = new TreeMap<>();
        Map<List<String>, String[]> distinct = new HashMap<>();
        scripts.forEach((language, all) -> all.forEach(script -> countries.get(language).forEach(country -> add(
                new Locale.Builder().setLanguage(language).setScript(script).setRegion(country).build(), source,
                table))));
        Arrays.stream(Locale.getAvailableLocales()).filter(locale -> !locale.getVariant().isEmpty())
                .forEach(locale -> add(locale, source, table));
        table.replaceAll((key, row) -> distinct.computeIfAbsent(Arrays.asList(row), same -> row));
        keys = table.keySet().toArray(new String[0]);
        rows = table.values().toArray(new String[0][]);
    }

    String[] get(Locale locale) {
        int index = -1;
        for (String key : keysOf(locale)) {
            index = index < 0 ? Arrays.binarySearch(keys, key, String::compareTo) : index;
        }
        return rows[index];
    }

    private static void add(Locale locale, Function<Locale, String[]> source, Map<String, String[]> table) {
        String[] row = source.apply(locale);
        String[] inherited = Arrays.stream(keysOf(locale)).filter(table::containsKey).findFirst().map(table::get)
                .orElse(null);
        if (!Arrays.equals(row, inherited)) {
            table.put(keysOf(locale)[0], row);
        }
    }

    /** From the locale itself to the root, in the order of {@code ResourceBundle.Control}. */
    private static String[] keysOf(Locale locale) {
        String plain = locale.getLanguage() + "_";
        String written = locale.getLanguage() + locale.getScript() + "_";
        String country = locale.getCountry();
        String variant = locale.getVariant().isEmpty() ? country : country + "_" + locale.getVariant();
        return new String[] {written + variant, written + country, written, plain + variant, plain + country, plain,
            "_"};
    }
}
