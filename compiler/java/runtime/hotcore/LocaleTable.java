package hotcore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** A value for every locale. A locale has an entry only where it differs from those that it falls back on. */
final class LocaleTable<T> {
    /** The code for an unknown country. It stands for each that has no entry, as does the next for scripts. */
    static final String OTHER_COUNTRY = "ZZ";
    private static final String OTHER_SCRIPT = "Zzzz";
    private static final String CLDR_FACTS = "sun.util.cldr.CLDRBaseLocaleDataMetaInfo";

    /** In order. */
    private final String[] keys;
    private final Object[] values;

    /** Only the build's JVM runs this. {@code source} gives one object for values that are the same. */
    LocaleTable(Function<Locale, T> source) {
        Map<String, T> table = new TreeMap<>();
        for (Locale locale : distinctLocales()) {
            T value = source.apply(locale);
            String parent = Stream.of(keysOf(locale)).filter(table::containsKey).findFirst().orElse(null);
            if (parent == null || table.get(parent) != value) {
                table.put(keysOf(locale)[0], value);
            }
        }
        keys = table.keySet().toArray(new String[0]);
        values = table.values().toArray();
    }

    @SuppressWarnings("unchecked")
    T get(Locale locale) {
        int index = -1;
        for (String key : keysOf(locale)) {
            index = index < 0 ? Arrays.binarySearch(keys, key, String::compareTo) : index;
        }
        return (T) values[index];
    }

    /**
     * The locales that the JDK can tell apart, each after those that it falls back on: every mix of the scripts and
     * countries that a language has, and the few variants.
     */
    static List<Locale> distinctLocales() {
        Map<String, Set<String>> scripts = new TreeMap<>();
        Map<String, Set<String>> countries = new TreeMap<>();
        known().forEach(locale -> {
            scripts.computeIfAbsent(locale.getLanguage(), key -> new TreeSet<>(Set.of(""))).add(locale.getScript());
            countries.computeIfAbsent(locale.getLanguage(), key -> new TreeSet<>(Set.of(""))).add(locale.getCountry());
        });
        List<Locale> all = new ArrayList<>();
        scripts.forEach((language, written) -> after(OTHER_SCRIPT, written).forEach(script ->
                after(OTHER_COUNTRY, countries.get(language)).forEach(country -> all.add(
                        new Locale.Builder().setLanguage(language).setScript(script).setRegion(country).build()))));
        Stream.of(Locale.getAvailableLocales()).filter(locale -> !locale.getVariant().isEmpty())
                .sorted(Comparator.comparing(Locale::toString)).forEach(all::add);
        return all;
    }

    /** Those with data, those that are another's name, and those with a parent out of the ordinary. */
    private static Stream<Locale> known() {
        Map<?, ?> aliases = (Map<?, ?>) JdkData.staticField(CLDR_FACTS, "languageAliasMap");
        Map<?, ?> children = (Map<?, ?>) JdkData.staticField(CLDR_FACTS, "parentLocalesMap");
        Stream<?> tags = Stream.concat(aliases.keySet().stream(),
                children.values().stream().flatMap(some -> Stream.of((String[]) some)));
        return Stream.concat(Stream.of(Locale.getAvailableLocales()),
                tags.map(tag -> Locale.forLanguageTag((String) tag)));
    }

    private static Stream<String> after(String first, Set<String> rest) {
        return Stream.concat(Stream.of(first), rest.stream());
    }

    /** From the locale itself to the root. */
    private static String[] keysOf(Locale locale) {
        String written = locale.getLanguage() + locale.getScript() + "_";
        String other = locale.getLanguage() + OTHER_SCRIPT + "_";
        String country = locale.getCountry();
        String variant = locale.getVariant().isEmpty() ? country : country + "_" + locale.getVariant();
        return new String[] {written + variant, written + country, written + OTHER_COUNTRY, other + country,
            other + OTHER_COUNTRY, OTHER_SCRIPT + "_" + OTHER_COUNTRY};
    }
}
